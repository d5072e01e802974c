"""Every setting, with its default and meaning."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic.fields import FieldInfo

from jarvis_core.home.paths import absolute
from jarvis_core.settings.feed_lists import checked_issns, checked_urls, split_urls
from jarvis_core.text.names import split_names

NO_PROMPT = "none"


def _parse_folder(value: object) -> object:
    if not isinstance(value, str):
        return value
    path = value.strip()
    if not path:
        return None
    if not path.startswith(("/", "~")):
        raise ValueError("give the full path, starting with / or ~")
    return absolute(path)


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number")
    return value


def _validate_think(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Validate `ollama_think` with one message, where pydantic would give one for each kind of value."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("give true, false, low, medium or high") from None


def _split_strings(value: object) -> object:
    """Read a string as a list, split at commas and semicolons."""
    if not isinstance(value, str):
        return value
    return [part.strip() for part in re.split(r"[,;]", value) if part.strip()]


def _split_sentences(value: object) -> object:
    """Read a string as a list, split at semicolons only, since a sentence has commas of its own."""
    if not isinstance(value, str):
        return value
    return [part.strip() for part in value.split(";") if part.strip()]


def _split_names(value: object) -> object:
    return split_names(value) if isinstance(value, str) else value


def _check_categories(names: tuple[str, ...]) -> tuple[str, ...]:
    if not all(re.fullmatch(r"[A-Za-z-]+(\.([A-Za-z-]+|\*))?", name) for name in names):
        raise ValueError("give arXiv's own names, such as cs.LG or hep-th")
    return names


Folder = Annotated[Path | None, BeforeValidator(_parse_folder)]
Strings = Annotated[tuple[str, ...], BeforeValidator(_split_strings)]
Sentences = Annotated[tuple[str, ...], BeforeValidator(_split_sentences)]
Names = Annotated[tuple[str, ...], BeforeValidator(_split_names)]
Categories = Annotated[Strings, AfterValidator(_check_categories)]
Issns = Annotated[Strings, AfterValidator(checked_issns)]
Urls = Annotated[tuple[str, ...], BeforeValidator(split_urls), AfterValidator(checked_urls)]
Verbatim = Annotated[str, StringConstraints(strip_whitespace=False)]
Number = Annotated[int, BeforeValidator(_refuse_boolean)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True)


class Rag(Section):
    embed_model: str = Field(
        default="ibm-granite/granite-embedding-small-english-r2",
        min_length=1,
        description="A sentence-transformers model: its name on the hub, or a folder. Custom code is never run.",
    )
    query_prompt: Verbatim = Field(
        default="",
        description="What to embed before a query, with its final space, or `none`. Empty for the model's usual one.",
    )
    document_prompt: Verbatim = Field(
        default="", description="The same for a passage. A change embeds the library again."
    )
    rerank_model: str = Field(
        default="cross-encoder/ms-marco-MiniLM-L6-v2", description="The cross-encoder that reranks. Empty for none."
    )
    chunk_size: Number = Field(
        default=1000,
        ge=100,
        le=20_000,
        description="The most characters in a chunk, from 100 to 20,000. A model reads at most 2,048 tokens.",
    )
    chunk_overlap: Number = Field(default=0, ge=0, description="The most characters shared with the chunk before.")
    hybrid: bool = Field(default=True, description="Rank by keywords as well as by vectors.")
    figure_captions: bool = Field(default=False, description="Have a vision model describe every paper's figures.")
    summaries: bool = Field(default=False, description="Have a model summarise every paper.")
    infer_metadata: bool = Field(default=False, description="Have a model read a title or authors that were not found.")
    describe_model: str = Field(default="", description="The `provider:model` for those three. Empty for the chat's.")

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.chunk_overlap >= self.chunk_size:
            raise ValueError("chunk_overlap must be less than chunk_size")
        return self


class Chat(Section):
    provider: str = Field(
        default="ollama", description="`ollama`, `anthropic`, `openrouter` or `openai`, alone or as `provider:model`."
    )
    ollama_model: str = Field(default="", description="Empty for the newest local chat model that Ollama has.")
    ollama_think: Annotated[bool | Literal["low", "medium", "high"], WrapValidator(_validate_think)] = Field(
        default=False,
        description="Let Ollama's thinking models think first. One that has levels takes `low`, `medium` or `high`.",
    )
    anthropic_model: str = Field(default="claude-sonnet-5-6", description="The model for `anthropic`.")
    openrouter_model: str = Field(default="", description="The model for `openrouter`.")
    openai_model: str = Field(default="", description="The model for `openai`.")
    openai_runs_locally: bool = Field(
        default=False, description="Your OpenAI-compatible server runs its models itself, and forwards nothing."
    )
    trusted_hosts: Strings = Field(default=(), description="Hosts that count as this machine for privacy.")
    vault_path: Folder = Field(default=None, description="An Obsidian vault that every sync reads.")
    private_vault_dirs: Strings = Field(
        default=("private",),
        description="Folders whose documents are private, by name or path. Your list replaces the default.",
    )
    library_only: bool = Field(default=True, description="Tell the model to add no knowledge of its own.")
    response_style: str = Field(default="", description="How answers should read. It is added to the system prompt.")
    compact_after_tokens: Number = Field(default=12_000, gt=0, description="When older turns give way to a summary.")
    context_tokens: Number = Field(
        default=16_384,
        ge=2048,
        description="The context to ask Ollama for, at most. Also an OpenAI-compatible server's, if set or local.",
    )
    timeout_seconds: Number = Field(default=300, gt=0, description="How long a model may be silent.")


class Sync(Section):
    pdf_watch_dir: Folder = Field(default=None, description="A folder of papers that every sync reads.")
    lookup_metadata: bool = Field(
        default=False,
        description="Send public papers' identifiers to Crossref, arXiv and bioRxiv, for records and weekly alerts.",
    )
    workers: Number = Field(default=0, ge=0, description="Conversion processes. 0 is one per core, up to 8.")
    digest_day: Annotated[
        Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"], BeforeValidator(lambda day: str(day).lower()[:3])
    ] = Field(default="mon", description="The day of the weekly digest.")
    digest_hour: Number = Field(default=5, ge=0, le=23, description="Its hour, in this machine's time zone.")


class Feeds(Section):
    """The settings of `[digest]` that each name something to fetch. The web app shows every one under its title."""

    arxiv_categories: Categories = Field(
        default=(), title="arXiv categories", description="Such as `cs.LG`, `hep-th` or `q-bio.*`."
    )
    biorxiv_categories: Strings = Field(default=(), title="bioRxiv categories", description="Such as `cell biology`.")
    biorxiv_keywords: Strings = Field(
        default=(), title="bioRxiv keywords", description="Take papers of any category that have one of these."
    )
    medrxiv_categories: Strings = Field(default=(), title="medRxiv categories", description="Such as `epidemiology`.")
    medrxiv_keywords: Strings = Field(default=(), title="medRxiv keywords", description="The same, for medRxiv.")
    pubmed_queries: Sentences = Field(
        default=(), title="PubMed queries", description="As you would type them there, such as `malaria AND vaccine`."
    )
    journals: Issns = Field(default=(), title="Journals", description="By ISSN, such as `2050-084X` for eLife.")
    feeds: Urls = Field(default=(), title="RSS and Atom feeds", description="The address of each feed.")
    citing_works: bool = Field(
        default=False,
        title="Papers that cite yours",
        description="Ask OpenAlex for them. It is sent the identifiers of your public papers.",
    )

    @property
    def has_feeds(self) -> bool:
        return any(getattr(self, name) for name in Feeds.model_fields)


class Digest(Feeds):
    enabled: bool = Field(default=False, description="Write a digest each week.")
    output_dir: Folder = Field(default=None, description="Where digests go. Empty for `user/digests` in the library.")
    max_results: Number = Field(default=20, gt=0, le=500, description="The most picks. It never limits fetching.")
    interests: Sentences = Field(default=(), description="One phrase or sentence for each of your interests.")
    authors: Names = Field(default=(), description="Authors whose papers rank far higher.")
    searches: Sentences = Field(default=(), description="Saved searches. New papers with their words rank far higher.")
    muted: Strings = Field(default=(), description="Words or phrases. A paper with one is never picked.")
    judge_model: str = Field(
        default="",
        description="The `provider:model` that scores the best papers, or `none`. Empty for the chat's, if named.",
    )


class Notes(Section):
    output_dir: Folder = Field(default=None, description="Where literature notes go, such as a folder of your vault.")


class Drafts(Section):
    retention_days: Number = Field(default=0, ge=0, description="Delete drafts that are idle this long. 0 is never.")
    compile_seconds: Number = Field(default=120, gt=0, description="How long making a PDF may take.")


class Auth(Section):
    api_key: SecretStr | None = Field(default=None, description="Anthropic's key.")
    openrouter_api_key: SecretStr | None = Field(default=None, description="OpenRouter's key.")
    openai_api_key: SecretStr | None = Field(default=None, description="The OpenAI-compatible server's key, if any.")
    ollama_api_key: SecretStr | None = Field(default=None, description="The key of a hosted Ollama, if any.")
    ncbi_api_key: SecretStr | None = Field(default=None, description="NCBI's key, if any. PubMed is faster with it.")
    openalex_api_key: SecretStr | None = Field(default=None, description="OpenAlex's key, if any, for a larger quota.")


class Services(Section):
    arxiv_url: str = Field(
        default="https://export.arxiv.org", description="Where arXiv's API is and, if changed, its PDFs."
    )
    biorxiv_url: str = Field(
        default="https://api.biorxiv.org", description="Where bioRxiv's API is and, if changed, its PDFs."
    )
    crossref_url: str = Field(default="https://api.crossref.org", description="Where Crossref's API is.")
    pubmed_url: str = Field(default="https://eutils.ncbi.nlm.nih.gov", description="Where PubMed's API is.")
    europepmc_url: str = Field(default="https://www.ebi.ac.uk", description="Where Europe PMC's API is.")
    openalex_url: str = Field(default="https://api.openalex.org", description="Where OpenAlex's API is.")
    doi_url: str = Field(default="https://doi.org", description="Where DOIs are resolved.")
    ollama_url: str = Field(default="http://127.0.0.1:11434", description="Where Ollama is.")
    anthropic_url: str = Field(default="https://api.anthropic.com", description="Where Anthropic's API is.")
    openrouter_url: str = Field(default="https://openrouter.ai/api/v1", description="Where OpenRouter's API is.")
    openai_url: str = Field(default="https://api.openai.com/v1", description="Where the OpenAI-compatible server is.")


class Settings(Section):
    rag: Rag = Field(default_factory=Rag)
    chat: Chat = Field(default_factory=Chat)
    sync: Sync = Field(default_factory=Sync)
    digest: Digest = Field(default_factory=Digest)
    notes: Notes = Field(default_factory=Notes)
    drafts: Drafts = Field(default_factory=Drafts)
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
    "auth.openai_api_key": "OPENAI_API_KEY",
    "auth.ollama_api_key": "OLLAMA_API_KEY",
    "auth.ncbi_api_key": "NCBI_API_KEY",
    "auth.openalex_api_key": "OPENALEX_API_KEY",
    "services.ollama_url": "OLLAMA_HOST",
    "services.anthropic_url": "ANTHROPIC_BASE_URL",
    "services.openrouter_url": "OPENROUTER_BASE_URL",
    "services.openai_url": "OPENAI_BASE_URL",
    "services.arxiv_url": "JARVIS_ARXIV_URL",
    "services.biorxiv_url": "JARVIS_BIORXIV_URL",
    "services.crossref_url": "JARVIS_CROSSREF_URL",
    "services.pubmed_url": "JARVIS_PUBMED_URL",
    "services.europepmc_url": "JARVIS_EUROPEPMC_URL",
    "services.openalex_url": "JARVIS_OPENALEX_URL",
    "services.doi_url": "JARVIS_DOI_URL",
}


def field_of(key: str) -> FieldInfo:
    section, name = key.split(".")
    return SECTIONS[section].model_fields[name]


def meaning_of(key: str) -> str:
    return field_of(key).description or ""


def value_of(settings: Settings, key: str) -> Any:
    section, name = key.split(".")
    return getattr(getattr(settings, section), name)
