"""The output of `encoders`: the embedder that the library is being built with."""

from dataclasses import dataclass, field

from jarvis_core.encoders.cache import Encoder, find_encoder
from jarvis_core.encoders.prompts import with_prompts
from jarvis_core.home.files import read_cached, write_json
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings


@dataclass(frozen=True)
class EncoderState:
    embedder: Encoder | None = None
    failures: dict[str, str] = field(default_factory=dict)
    """By model name."""


def load_encoder_state(home: Home) -> EncoderState:
    return read_cached(home.derived / "encoders.json", EncoderState, EncoderState())


def save_encoder_state(home: Home, models: EncoderState) -> None:
    if models != load_encoder_state(home):
        write_json(home.derived / "encoders.json", models)


def target_encoder(home: Home, settings: Settings) -> Encoder | None:
    """The configured embedder, if it is ready. The library's record comes first, so that all machines agree."""
    recorded = load_encoder_state(home).embedder
    is_configured = recorded and recorded.model == settings.rag.embed_model
    encoder = recorded if is_configured else find_encoder(settings.rag.embed_model)
    return with_prompts(encoder, settings.rag) if encoder else None
