"""Every call to a model passes here: the gate, the ledger, the fitting, the retries and the redaction."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import count
from typing import TypeVar

import httpx2
import socksio
from pydantic import BaseModel, ValidationError

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.llm.cancellation import Stop
from jarvis_core.llm.context_window import fit_to_budget, prompt_budget, prompt_size
from jarvis_core.llm.errors import (
    BadReplyError,
    BusyError,
    DemandError,
    MalformedReplyError,
    ModelError,
    TooLongError,
    UnreachableError,
)
from jarvis_core.llm.ledger import Call, Ledger, SentDocument
from jarvis_core.llm.models import Model, configured_context, is_local, missing_setup, named_model
from jarvis_core.llm.providers import ollama
from jarvis_core.llm.transcript import Prompt, Reply, Usage
from jarvis_core.privacy.gate import Gate
from jarvis_core.privacy.redaction import SEE_THE_LOG, Redactor
from jarvis_core.privacy.sources import Source
from jarvis_core.retry_after import LONGEST_WAIT_SECONDS, when_to_try_again
from jarvis_core.settings.model import ENVIRONMENT, Settings
from jarvis_core.text.strings import one_line

T = TypeVar("T", bound=BaseModel)
ATTEMPTS = 4
RETRY_SECONDS = 1.0
_ADAPTERS = {"ollama": "ollama", "anthropic": "anthropic", "openrouter": "openai", "openai": "openai"}


@dataclass(frozen=True, kw_only=True)
class CallContext:
    """Why a call is made, and what its prompt was made from."""

    purpose: str
    sources: Sequence[Source]
    conversation: str | None = None
    stop: Stop = field(default_factory=Stop)
    on_text: Callable[[str], None] = lambda text: None
    on_usage: Callable[[str, Usage], None] = lambda spec, usage: None


class _TextOutput:
    """Passes a reply's text on. Once it has begun, the call cannot be retried, as shown text cannot be taken back."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self.has_begun = False

    def show(self, text: str) -> None:
        if text:
            self.has_begun = True
            self._on_text(text)


class Gateway:
    def __init__(self, home: Home, settings: Settings) -> None:
        self.settings = settings
        self._ledger = Ledger(home)
        self.gate = Gate(home, settings)
        self.redactor = Redactor(home)
        self._learned: dict[Model, Model] = {}
        """Each model, amended with what its server's refusals have told, so that later calls are not refused too."""

    def model(self, spec: str | None = None, stop: Stop | None = None) -> Model:
        """The model that SPEC or the settings name. Ollama is asked what it is, and is sent nothing else."""
        model = named_model(self.settings, spec)
        chat = self.settings.chat
        if problem := missing_setup(model):
            raise UnreachableError(problem)
        if model.provider != "ollama":
            return replace(model, local=is_local(model, chat), context=configured_context(model, chat))
        look_up = ollama.describe_model if model.name else ollama.newest_local_model
        with self._explaining_failures(model):
            return (stop or Stop()).run(look_up(model, chat))

    def ollama_models(self) -> list[Model]:
        model = named_model(self.settings, "ollama")
        with self._explaining_failures(model):
            return Stop().run(ollama.installed_models(model, self.settings.chat))

    def local_model(self, stop: Stop | None = None) -> Model | None:
        """The model to offer where a cloud one may not go on."""
        chat = self.settings.chat
        specs = ["ollama", "openai"] if chat.openai_runs_locally else ["ollama"]
        for spec in specs:
            if not is_local(named_model(self.settings, spec), chat):
                continue
            try:
                model = self.model(spec, stop)
            except ModelError:
                continue
            if model.local:
                return model
        return None

    def call(self, model: Model, prompt: Prompt, call_context: CallContext) -> Reply:
        """Call the model, and return a reply that is finished or cut off at the length limit. Anything else raises."""
        with self._explaining_failures(model):
            reply = self._with_retries(model, prompt, call_context)
            call_context.on_usage(reply.served, reply.usage)
            if reply.stop is None:
                raise ModelError("its reply broke off before the end. Try again.")
            if reply.stop == "refusal":
                raise BadReplyError("it refused to answer. Reword the request, or use another model.")
            return reply

    def structured(self, model: Model, prompt: Prompt, call_context: CallContext, kind: type[T]) -> T:
        """Call the model for a reply of the form `kind`.

        `kind` must forbid other keys. It must have no bounds, which providers reject, so the caller checks ranges.
        """
        text = self.call(model, replace(prompt, schema=kind.model_json_schema()), call_context).message.text
        # A provider that ignores the schema tends to put a code fence around the object.
        json_object = text[text.find("{") : text.rfind("}") + 1]
        try:
            return kind.model_validate_json(json_object, extra="ignore")
        except ValidationError:
            raise BadReplyError(f"{model.spec}: its reply did not have the form that was asked for.") from None

    def _with_retries(self, model: Model, prompt: Prompt, call_context: CallContext) -> Reply:
        adapter = import_module(f"jarvis_core.llm.providers.{_ADAPTERS[model.provider]}")
        requested = model
        model = self._learned.get(requested, requested)
        budget = prompt_budget(model.context) if model.context else None
        output = _TextOutput(call_context.on_text)
        for attempt in count(1):
            call_context.stop.check()
            sent = fit_to_budget(prompt, budget) if budget else prompt
            self._check_and_record(model, call_context)
            try:
                sending = adapter.send(model, sent, self.settings.chat.timeout_seconds, output.show)
                reply: Reply = call_context.stop.run(sending)
                return reply
            except DemandError as error:
                if output.has_begun or not error.demand or error.demand in model.demands:
                    raise
                model = replace(model, demands=model.demands | {error.demand})
                self._learned[requested] = model
            except TooLongError as error:
                # Claude signs its reasoning over the whole prompt, which therefore cannot be cut between two calls.
                if output.has_begun or attempt >= ATTEMPTS or model.provider in ("anthropic", "openrouter"):
                    raise
                context = self._context_after(error, model)
                model = replace(model, context=context)
                self._learned[requested] = model
                # Our count of tokens is an estimate, so the prompt shrinks even if it seemed to fit.
                budget = min(prompt_budget(context), prompt_size(sent) * 7 // 10)
            except BusyError as error:
                if output.has_begun or attempt >= ATTEMPTS or error.wait > LONGEST_WAIT_SECONDS:
                    raise BusyError(f"{error} {when_to_try_again(error.wait)}") from None
                call_context.stop.sleep(error.wait or _backoff_seconds(attempt))
        raise AssertionError

    def _context_after(self, refusal: TooLongError, model: Model) -> int:
        """The context to assume after a prompt was too long: the smallest known limit, or else the setting."""
        known = [limit for limit in (refusal.context, model.context) if limit]
        return min(known, default=self.settings.chat.context_tokens)

    def _check_and_record(self, model: Model, call_context: CallContext) -> None:
        """Before a call to a cloud model, refuse private material, and write what is sent to the ledger."""
        if model.local:
            return
        self.gate.require_public(call_context.sources)
        call = Call(
            model=model.spec,
            host=model.host,
            purpose=call_context.purpose,
            conversation=call_context.conversation,
            documents=distinct(
                SentDocument(source.doc_id, source.title, source.source) for source in call_context.sources
            ),
        )
        self._ledger.record(call)

    @contextmanager
    def _explaining_failures(self, model: Model) -> Iterator[None]:
        """Turn a failed call into a ModelError that is written for the person.

        The cause is cut off, because a provider's words may quote the key and tracebacks are logged.
        """
        try:
            yield
            return
        except MalformedReplyError:
            failure: ModelError = MalformedReplyError(
                f"its reply could not be read. Check that {model.host} is the right server."
            )
        except ModelError as error:
            failure = error
        except (httpx2.ProxyError, socksio.SOCKSError):
            failure = ModelError("the proxy did not pass the call on. Check HTTPS_PROXY and ALL_PROXY.")
        except (httpx2.ConnectError, httpx2.ConnectTimeout, ConnectionError):
            failure = UnreachableError(f"nothing answers at {model.host}. {_how_to_reach(model)}")
        except httpx2.TimeoutException:
            seconds = self.settings.chat.timeout_seconds
            failure = ModelError(f"it was silent for {seconds} s. Try again, or raise `chat.timeout_seconds`.")
        except httpx2.HTTPError:
            failure = ModelError("the connection broke. Try again.")
        except httpx2.InvalidURL:
            failure = ModelError(f"an address is not a URL. Check `services.{model.provider}_url` and NO_PROXY.")
        except (JarvisError, OSError):
            raise
        except Exception as error:
            self.redactor.log(f"The call to {model.spec}", error)
            failure = ModelError(f"the call failed through a fault in Jarvis. {SEE_THE_LOG}")
        error_class = type(failure)
        message = one_line(self.redactor.error(str(failure)))[:600]
        raise error_class(f"{model.spec}: {message}") from None


def _how_to_reach(model: Model) -> str:
    """What to check when a model's server cannot be reached. It names the variable only if that gave the address."""
    setting = f"services.{model.provider}_url"
    address = ENVIRONMENT[setting] if os.environ.get(ENVIRONMENT[setting]) else f"`{setting}`"
    first = "that it runs" if model.provider in ("ollama", "openai") else "your connection"
    return f"Check {first}, and {address}."


def _backoff_seconds(attempt: int) -> float:
    """The wait before the next attempt, which doubles each time and has some jitter."""
    return RETRY_SECONDS * 2.0 ** (attempt - 1) * random.uniform(1, 1.25)
