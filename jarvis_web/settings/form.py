"""The settings as a form. Each control follows from its setting's type, so a new setting needs no code here."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import SecretStr

from jarvis_core.home.paths import Home
from jarvis_core.settings.editing import RESPONSE_STYLE
from jarvis_core.settings.loading import HIDDEN, ResolvedSetting, describe_settings
from jarvis_core.settings.model import ENVIRONMENT, KEYS, Feeds, field_of, meaning_of

SET_ELSEWHERE = (RESPONSE_STYLE, "chat.vault_path", "sync.pdf_watch_dir")
"""The response style is with the prompts, and the two folders are among the sources."""
MODEL_SETTINGS = ("chat.provider", "digest.judge_model", "rag.describe_model")


@dataclass(frozen=True)
class Group:
    page: str
    name: str
    about: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    """Its settings in order, by key. An empty label stands for the setting's title or name."""


@dataclass(frozen=True, kw_only=True)
class Control:
    key: str
    label: str
    meaning: str
    kind: str
    """`switch`, `number`, `choice`, `list`, `folder`, `model`, `secret` or `text`."""
    value: Any
    """A secret's is `(hidden)` once it is set."""
    default: Any
    choices: list[str]
    variable: str | None
    """The environment variable that sets it now. The file then has no say."""


GROUPS = (
    Group(
        "models",
        "Chat",
        "A local model can read the whole library. A cloud model gets your messages and public documents only.",
        {"chat.provider": "Model for new conversations", "chat.library_only": "Answer from the library only"},
    ),
    Group(
        "models",
        "Ollama",
        "Runs models on this machine. Install it from ollama.com, and fetch a model with `ollama pull qwen3:8b`.",
        {"services.ollama_url": "Address", "chat.ollama_model": "Model", "chat.ollama_think": "Thinking"},
    ),
    Group("models", "Anthropic", labels={"auth.api_key": "Key", "chat.anthropic_model": "Model"}),
    Group("models", "OpenRouter", labels={"auth.openrouter_api_key": "Key", "chat.openrouter_model": "Model"}),
    Group(
        "models",
        "OpenAI, or a compatible server",
        labels={"services.openai_url": "Address", "auth.openai_api_key": "Key", "chat.openai_model": "Model"},
    ),
    Group(
        "digest",
        "Feeds",
        "Where new papers come from. Nothing is fetched until you name it here.",
        dict.fromkeys((f"digest.{name}" for name in Feeds.model_fields), ""),
    ),
    Group(
        "digest",
        "Your taste",
        "Papers are ranked on this machine, by these and by your library.",
        {
            "digest.interests": "",
            "digest.authors": "Authors to follow",
            "digest.searches": "Saved searches",
            "digest.muted": "Muted words",
        },
    ),
    Group(
        "digest",
        "Writing",
        "“Write one now” always works. The weekly digest is written while `jarvis watch` runs.",
        {
            "digest.enabled": "Weekly digest",
            "sync.digest_day": "Day",
            "sync.digest_hour": "Hour",
            "digest.max_results": "Picks",
            "digest.judge_model": "Judge",
            "digest.output_dir": "Folder",
        },
    ),
    Group(
        "digest",
        "Literature notes",
        "One Markdown note for a paper, with its highlights. Your own words in it are never touched.",
        {"notes.output_dir": "Folder for notes"},
    ),
    Group(
        "privacy",
        "What is private",
        "A private document never reaches a cloud model or a service. A `private` tag or field marks one too.",
        {"chat.private_vault_dirs": "Private folders"},
    ),
    Group(
        "privacy",
        "What may leave this machine",
        labels={
            "sync.lookup_metadata": "Look up records online",
            "chat.trusted_hosts": "",
            "chat.openai_runs_locally": "The compatible server is local",
        },
    ),
)
_OTHER_GROUPS = {
    "rag": "Search and indexing",
    "chat": "Conversations",
    "sync": "Syncing",
    "auth": "Keys",
    "services": "Addresses",
}
_WORDS = {
    "arxiv": "arXiv",
    "biorxiv": "bioRxiv",
    "doi": "DOI",
    "europepmc": "Europe PMC",
    "ncbi": "NCBI",
    "openalex": "OpenAlex",
    "openrouter": "OpenRouter",
    "pubmed": "PubMed",
    "url": "address",
    "api": "API",
}


def form_groups(home: Home) -> list[dict[str, Any]]:
    """Every group with its controls. Settings that no group names are on the page `advanced`, by section."""
    described = {setting.key: setting for setting in describe_settings(home)}
    groups = []
    for group in (*GROUPS, *_other_groups()):
        controls = [_control(described[key], _label(key, group)) for key in group.labels]
        groups.append({"page": group.page, "name": group.name, "about": group.about, "controls": controls})
    return groups


def place_of(key: str) -> str | None:
    """Where the form has a setting, such as `“Address” (Settings > Models > Ollama)`."""
    for group in (*GROUPS, *_other_groups()):
        if key in group.labels:
            return f"“{_label(key, group)}” (Settings > {group.page.capitalize()} > {group.name})"
    return None


def kind_of(key: str) -> str:
    annotation = field_of(key).annotation
    if key in MODEL_SETTINGS:
        return "model"
    if annotation == tuple[str, ...]:
        return "list"
    if _choices(annotation):
        return "choice"
    kinds: dict[object, str] = {bool: "switch", int: "number", Path | None: "folder", SecretStr | None: "secret"}
    return kinds.get(annotation, "text")


def _other_groups() -> list[Group]:
    placed = set(SET_ELSEWHERE).union(*(group.labels for group in GROUPS))
    groups: dict[str, Group] = {}
    for key in KEYS:
        section = key.partition(".")[0]
        if key not in placed:
            name = _OTHER_GROUPS.get(section, section.capitalize())
            groups.setdefault(section, Group("advanced", name)).labels[key] = ""
    return list(groups.values())


def _control(setting: ResolvedSetting, label: str) -> Control:
    key = setting.key
    declared = field_of(key)
    kind = kind_of(key)
    # A list in which a key was pasted is hidden whole.
    is_hidden_list = kind == "list" and setting.value == HIDDEN
    return Control(
        key=key,
        label=label,
        meaning=meaning_of(key),
        kind="text" if is_hidden_list else kind,
        value=setting.value,
        default=declared.default,
        choices=_choices(declared.annotation),
        variable=setting.origin if setting.origin == ENVIRONMENT.get(key) else None,
    )


def _label(key: str, group: Group) -> str:
    return group.labels[key] or field_of(key).title or _label_from_name(key)


def _label_from_name(key: str) -> str:
    first, *others = key.partition(".")[2].split("_")
    return " ".join([_WORDS.get(first, first.capitalize()), *(_WORDS.get(word, word) for word in others)])


def _choices(annotation: object) -> list[str]:
    """The values of a `Literal`, or of a union of one with `bool`. Any other type has none."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    members = get_args(annotation)
    named = [choice for member in members for choice in _choices(member)]
    return ["false", "true", *named] if named and bool in members else named
