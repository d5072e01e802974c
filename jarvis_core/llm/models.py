"""Which model a SPEC means, and whether it is local."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from jarvis_core.errors import UsageError
from jarvis_core.llm.errors import Demand
from jarvis_core.settings.model import ENVIRONMENT, Chat, Services, Settings

PROVIDERS = ("ollama", "anthropic", "openrouter", "openai")
_CLOUD_NAME = re.compile(r"[:-]cloud(:|$)", re.I)
_OLLAMA_PORT = 11434


@dataclass(frozen=True, kw_only=True)
class Model:
    provider: str
    name: str
    url: str = field(repr=False)
    key: str | None = field(default=None, repr=False)
    local: bool = False
    tools: bool = True
    vision: bool = True
    context: int | None = None
    """The context window in tokens, if we have to fit the prompt to it ourselves."""
    think: bool | str | None = None
    """Ollama's `think` option. None for a model that cannot think, which would refuse it."""
    demands: frozenset[Demand] = frozenset()

    @property
    def spec(self) -> str:
        return f"{self.provider}:{self.name}" if self.name else self.provider

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_on_loopback(self) -> bool:
        return _is_loopback(urlsplit(self.url).hostname or "")


def named_model(settings: Settings, spec: str | None = None) -> Model:
    """The model as far as the settings describe it. It is cloud until `Gateway.model` has found otherwise."""
    provider, _, name = (spec or settings.chat.provider).strip().partition(":")
    provider = provider.lower()
    if provider not in PROVIDERS:
        raise UsageError(
            f"`{provider}` is not a provider. Write provider:model, with one of {', '.join(PROVIDERS)} as the provider."
        )
    key = getattr(settings.auth, key_setting(provider).removeprefix("auth."))
    return Model(
        provider=provider,
        name=name.strip() or getattr(settings.chat, f"{provider}_model"),
        url=_full_url(provider, getattr(settings.services, f"{provider}_url")),
        key=key.get_secret_value().strip() if key else None,
    )


def key_setting(provider: str) -> str:
    return "auth.api_key" if provider == "anthropic" else f"auth.{provider}_api_key"


def missing_setup(model: Model) -> str | None:
    """A message that names the key, server or model that is not set up, or None if the model can be called."""
    setting = key_setting(model.provider)
    if model.provider == "openai" and model.url == Services().openai_url and not model.key:
        return "openai has neither a server nor a key. Set OPENAI_BASE_URL, or OPENAI_API_KEY."
    if model.provider in ("anthropic", "openrouter") and not model.key:
        return f"{model.provider} has no key. Set {ENVIRONMENT[setting]} or `{setting}`."
    if model.key and not (model.key.isascii() and model.key.isprintable()):
        return f"The key of {model.provider} has a character that no key has. Paste it again."
    if not model.name and model.provider != "ollama":
        return f"No model is named. Write {model.provider}:MODEL, or set `chat.{model.provider}_model`."
    return None


def is_local(model: Model, chat: Chat, *, forwarded: bool = False) -> bool:
    """Whether a prompt for this model stays on this machine or a trusted host.

    `forwarded` is Ollama's own word that it passes this model's calls on.
    """
    host = urlsplit(model.url).hostname or ""
    trusted = {urlsplit(entry if "//" in entry else f"//{entry}").hostname for entry in chat.trusted_hosts}
    # A server that speaks OpenAI's protocol on this machine is as often a proxy as not, and cannot be asked.
    runs_models = model.provider == "ollama" or (model.provider == "openai" and chat.openai_runs_locally)
    is_trusted_host = _is_loopback(host) or host in trusted
    return is_trusted_host and runs_models and not forwarded and not _CLOUD_NAME.search(model.name)


def configured_context(model: Model, chat: Chat) -> int | None:
    """What the settings say of an OpenAI-compatible server's context.

    The default suits a model on one's own machine, so any other server gets it only once the user has set it.
    """
    if model.provider != "openai" or model.url == Services().openai_url:
        return None
    is_set = "context_tokens" in chat.model_fields_set
    return chat.context_tokens if is_set or is_local(model, chat) else None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _full_url(provider: str, typed: str) -> str:
    """The URL to call for an address as it was typed.

    OLLAMA_HOST also tells the server where to listen, so it is often `0.0.0.0` or has no scheme or port.
    """
    has_scheme = "://" in typed
    default_port = _OLLAMA_PORT if provider == "ollama" and not has_scheme else None
    try:
        parts = urlsplit(typed if has_scheme else f"http://{typed}")
        port = parts.port or default_port
    except ValueError:
        raise UsageError(f"`services.{provider}_url` is not a URL. Correct it, or its variable.") from None
    if parts.hostname in ("0.0.0.0", "::", None):
        parts = parts._replace(netloc=f"127.0.0.1:{port or 80}")
    elif port and not parts.port:
        parts = parts._replace(netloc=f"{parts.netloc}:{port}")
    return parts.geturl().rstrip("/")
