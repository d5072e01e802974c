"""Every setting, with its default and meaning."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, model_validator

from jarvis_core.home import absolute


def _folder(value: object) -> object:
    if not isinstance(value, str):
        return value
    if value.strip() and not value.strip().startswith(("/", "~")):
        raise ValueError("give the full path, starting with / or ~")
    return absolute(value.strip()) if value.strip() else None


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number")
    return value


def _strings(value: object) -> object:
    """`"a, b"` where a list belongs means two entries."""
    return [part.strip() for part in re.split(r"[,;]", value) if part.strip()] if isinstance(value, str) else value


Folder = Annotated[Path | None, BeforeValidator(_folder)]
Strings = Annotated[tuple[str, ...], BeforeValidator(_strings)]
Number = Annotated[int, BeforeValidator(_no_boolean)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True)


class Rag(Section):
    embed_model: str = Field(
        default="ibm-granite/granite-embedding-small-english-r2",
        min_length=1,
        description="A sentence-transformers model: its name on the Hugging Face hub, or a folder.",
    )
    rerank_model: str = Field(
        default="cross-encoder/ms-marco-MiniLM-L6-v2", description="The cross-encoder for `--rerank`. Empty for none."
    )
    chunk_size: Number = Field(default=1000, ge=100, le=20_000, description="The most characters in a chunk.")
    chunk_overlap: Number = Field(default=0, ge=0, description="The most characters shared with the chunk before.")
    hybrid: bool = Field(default=True, description="Rank by keywords and vectors. False ranks by vectors alone.")
    figure_captions: bool = False

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.chunk_overlap >= self.chunk_size:
            raise ValueError("chunk_overlap must be less than chunk_size")
        return self


class Chat(Section):
    provider: str = "ollama"
    ollama_model: str = ""
    anthropic_model: str = ""
    openrouter_model: str = ""
    vault_path: Folder = Field(default=None, description="An Obsidian vault that every sync reads.")
    private_vault_dirs: Strings = Field(default=("private",), description="Folders whose files are private.")
    response_style: str = ""
    compact_after_tokens: Number = Field(default=12_000, gt=0)


class Sync(Section):
    pdf_watch_dir: Folder = Field(default=None, description="A folder of papers that every sync reads.")
    lookup_metadata: bool = Field(
        default=False, description="Send the DOIs and arXiv ids of public papers to Crossref and arXiv."
    )
    workers: Number = Field(default=0, ge=0, description="Conversion processes. 0 is one per core, up to 8.")
    digest_day: Annotated[
        Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"], BeforeValidator(lambda day: str(day).lower()[:3])
    ] = "mon"
    digest_hour: Number = Field(default=5, ge=0, le=23)


class Digest(Section):
    enabled: bool = False
    output_dir: Folder = None
    max_results: Number = Field(default=20, gt=0)
    interests: Strings = ()
    authors: Strings = ()
    muted: Strings = ()
    arxiv_categories: Strings = ()
    biorxiv_categories: Strings = ()
    biorxiv_keywords: Strings = ()


class Auth(Section):
    api_key: SecretStr | None = None
    openrouter_api_key: SecretStr | None = None


class Services(Section):
    arxiv_url: str = Field(default="https://export.arxiv.org", description="Where arXiv's API and PDFs are.")
    biorxiv_url: str = Field(default="https://api.biorxiv.org", description="Where bioRxiv's and medRxiv's API is.")
    crossref_url: str = Field(default="https://api.crossref.org", description="Where Crossref's API is.")


class Settings(Section):
    rag: Rag = Field(default_factory=Rag)
    chat: Chat = Field(default_factory=Chat)
    sync: Sync = Field(default_factory=Sync)
    digest: Digest = Field(default_factory=Digest)
    auth: Auth = Field(default_factory=Auth)
    services: Services = Field(default_factory=Services)


SECTIONS: dict[str, type[Section]] = {name: field.annotation for name, field in Settings.model_fields.items()}  # type: ignore[misc]
KEYS = [f"{name}.{key}" for name, section in SECTIONS.items() for key in section.model_fields]
ENVIRONMENT = {
    "chat.ollama_model": "OLLAMA_MODEL",
    "chat.vault_path": "VAULT_PATH",
    "sync.pdf_watch_dir": "PDF_WATCH_DIR",
    "auth.api_key": "ANTHROPIC_API_KEY",
    "auth.openrouter_api_key": "OPENROUTER_API_KEY",
    "services.arxiv_url": "JARVIS_ARXIV_URL",
    "services.biorxiv_url": "JARVIS_BIORXIV_URL",
    "services.crossref_url": "JARVIS_CROSSREF_URL",
}
