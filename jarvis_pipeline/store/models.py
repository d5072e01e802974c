"""The output of `encoders`: the embedder that the library is being built with."""

from dataclasses import dataclass, field

from jarvis_core.encoders.cache import Encoder, find_encoder
from jarvis_core.encoders.prompts import with_prompts
from jarvis_core.files import read_cached, write_json
from jarvis_core.home import Home
from jarvis_core.settings.model import Settings


@dataclass(frozen=True)
class Models:
    embedder: Encoder | None = None
    failures: dict[str, str] = field(default_factory=dict)
    """By model name."""


def load_models(home: Home) -> Models:
    return read_cached(home.derived / "encoders.json", Models, Models())


def save_models(home: Home, models: Models) -> None:
    if models != load_models(home):
        write_json(home.derived / "encoders.json", models)


def target_encoder(home: Home, settings: Settings) -> Encoder | None:
    """The configured embedder, if it is ready. The library's record comes first, so that all machines agree."""
    recorded = load_models(home).embedder
    is_configured = recorded and recorded.model == settings.rag.embed_model
    encoder = recorded if is_configured else find_encoder(settings.rag.embed_model)
    return with_prompts(encoder, settings.rag) if encoder else None
