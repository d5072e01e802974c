"""What a change of settings would loosen, send out or redo, in sentences that the person must first accept."""

from collections.abc import Iterator
from contextlib import suppress

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.llm.models import PROVIDERS, Model, is_local, key_setting, named_model
from jarvis_core.settings.model import KEYS, Settings, value_of

_SHAPE_THE_VECTORS = ("rag.embed_model", "rag.document_prompt", "rag.chunk_size", "rag.chunk_overlap")


def consequences(home: Home, before: Settings, after: Settings) -> list[str]:
    already = set(_sent_to_the_cloud(before))
    newly_sent = [sentence for sentence in _sent_to_the_cloud(after) if sentence not in already]
    return [*_loosened(before, after), *newly_sent, *_keys_exposed(home, before, after), *_redone(before, after)]


def _redone(before: Settings, after: Settings) -> Iterator[str]:
    if any(value_of(before, key) != value_of(after, key) for key in _SHAPE_THE_VECTORS):
        yield "Every passage is embedded again, which takes hours in a large library. Search works meanwhile."


def _loosened(before: Settings, after: Settings) -> Iterator[str]:
    for folder in before.chat.private_vault_dirs:
        if folder not in after.chat.private_vault_dirs:
            yield f"Documents that are private only for being in “{folder}” turn public. Cloud models can read them."
    for host in after.chat.trusted_hosts:
        if host not in before.chat.trusted_hosts:
            yield f"Models at {host} count as local, and can be sent private documents."
    server = _model(after, "openai")
    old_server = _model(before, "openai")
    is_same_server = server and old_server and server.url == old_server.url
    if server and after.chat.openai_runs_locally and not (before.chat.openai_runs_locally and is_same_server):
        yield (
            f"The server at {server.host} can be sent private documents, if it is on this machine or a trusted host. "
            "If it is a proxy, they leave this machine."
        )


def _sent_to_the_cloud(settings: Settings) -> Iterator[str]:
    """A sentence for each thing that these settings send out without being asked each time."""
    if settings.sync.lookup_metadata:
        yield "Each sync sends the DOIs and arXiv ids of your public papers to Crossref and arXiv."
    if chat := _cloud_model(settings, ""):
        yield f"New conversations send your messages, and the public documents that they read, to {chat}."
    if settings.digest.has_feeds and (judge := _cloud_model(settings, settings.digest.judge_model)):
        yield f"Each digest sends your interests and the shortlisted abstracts to {judge}."
    describer = _cloud_model(settings, settings.rag.describe_model)
    sent = {
        "the figures of every public paper": settings.rag.figure_captions,
        "the text of every public paper": settings.rag.summaries,
        "the opening of each public paper that lacks a title or authors": settings.rag.infer_metadata,
    }
    for what, is_on in sent.items():
        if is_on and describer:
            yield f"Each sync sends {what} to {describer}."


def _keys_exposed(home: Home, before: Settings, after: Settings) -> Iterator[str]:
    for provider in PROVIDERS:
        old = _model(before, provider)
        new = _model(after, provider)
        keeps_key = value_of(before, key_setting(provider)) == value_of(after, key_setting(provider))
        if new and new.key and keeps_key and _origin(new) != (old and _origin(old)):
            yield f"Your key for {provider} is sent to {_origin(new)} from now on."
    secrets = [key for key in KEYS if key.startswith("auth.")]
    has_new_key = any(value_of(after, key) and value_of(after, key) != value_of(before, key) for key in secrets)
    if has_new_key and home.config.is_symlink():
        yield f"config.toml is a link, so the key is written to {home.config.resolve()}. Do not share that file."


def _cloud_model(settings: Settings, spec: str) -> str | None:
    """Where `spec`, or else the chat's model, sends prompts, unless the settings show it to be local or `none`."""
    model = _model(settings, spec)
    return f"{model.provider} at {model.host}" if model and not is_local(model, settings.chat) else None


def _model(settings: Settings, spec: str) -> Model | None:
    with suppress(JarvisError):
        return named_model(settings, spec)
    return None


def _origin(model: Model) -> str:
    return f"{model.url.partition('://')[0]}://{model.host}"
