"""The output of `encoders`, which is the embedder that the library is being built with, and why a model failed."""

from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.encoders.cache import Encoder, find_encoder
from jarvis_core.encoders.prompts import with_prompts
from jarvis_core.home.files import read_cached, write_json
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings


@dataclass(frozen=True)
class EncoderState:
    embedder: Encoder | None = None
    failures: dict[str, str] = field(default_factory=dict)
    """Why a model could not be fetched or exported, by its name."""


def load_encoder_state(home: Home) -> EncoderState:
    return read_cached(home.derived / "encoders.json", EncoderState, EncoderState())


def save_encoder_state(home: Home, state: EncoderState) -> None:
    if state != load_encoder_state(home):
        write_json(home.derived / "encoders.json", state)


def save_loading_failures(home: Home, failures: dict[str, str]) -> None:
    """Record the models that `encoders` exported and `embeddings` could not load."""
    if failures:
        write_json(_loading_failures_path(home), failures)
    else:
        _loading_failures_path(home).unlink(missing_ok=True)


def model_failures(home: Home) -> dict[str, str]:
    """Why a model cannot be used, by its name."""
    return read_cached(_loading_failures_path(home), dict[str, str], {}) | load_encoder_state(home).failures


def target_encoder(home: Home, settings: Settings) -> Encoder | None:
    """The configured embedder, if it is ready. The library's record comes first, so that all machines agree."""
    recorded = load_encoder_state(home).embedder
    is_configured = recorded and recorded.model == settings.rag.embed_model
    encoder = recorded if is_configured else find_encoder(settings.rag.embed_model)
    return with_prompts(encoder, settings.rag) if encoder else None


def _loading_failures_path(home: Home) -> Path:
    return home.derived / "embedding-failures.json"
