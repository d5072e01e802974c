"""Checking the model providers and the paper services that are configured. No call here spends a token."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import requests

from jarvis_core.errors import UsageError
from jarvis_core.lists import distinct
from jarvis_core.llm.models import missing_setup, named_model
from jarvis_core.settings.model import ENVIRONMENT, Services, Settings
from jarvis_pipeline.doctor.findings import Finding
from jarvis_pipeline.fetch.feeds.registry import FEED_TYPES, configured_feeds
from jarvis_pipeline.fetch.services import arxiv, crossref, europepmc

_LOOKUP_SERVICES = (arxiv.SERVICE, crossref.SERVICE)
_PROBES = {
    "ollama": ("Ollama", "/api/tags"),
    "anthropic": ("Anthropic", "/v1/models"),
    "openrouter": ("OpenRouter", "/key"),
    "openai": ("The OpenAI-compatible server", "/models"),
}
_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Probe:
    name: str
    url: str
    setting: str
    """What to correct if it does not answer."""
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    required_model: str = ""
    """A model that the reply must list."""


def check_providers(settings: Settings) -> Iterator[Finding]:
    try:
        model = named_model(settings)
        problem = missing_setup(model)
    except UsageError as error:
        problem = f"`chat.provider`: {error}"
    if problem:
        yield Finding("fault", "provider", problem)
    else:
        yield Finding("ok", "provider", f"{model.spec}. Syncing and searching need none.")


def try_services(settings: Settings) -> list[Finding]:
    findings = [_run_probe(probe) for probe in (*_provider_probes(settings), *_paper_probes(settings))]
    return findings or [Finding("ok", "services", "None is configured.")]


def _provider_probes(settings: Settings) -> Iterator[Probe]:
    """A provider counts as configured if it has a key, an address or, for Ollama, a model."""
    for provider, (name, path) in _PROBES.items():
        model = named_model(settings, provider)
        default = named_model(Settings(), provider)
        headers = {"Authorization": f"Bearer {model.key}"} if model.key else {}
        if provider == "anthropic":
            headers["anthropic-version"] = "2026-10-21"
        required_model = model.name if provider == "ollama" else ""
        if model.key or required_model or (model.url != default.url and provider in ("ollama", "openai")):
            variable = ENVIRONMENT[f"services.{provider}_url"]
            yield Probe(name, model.url + path, f"{variable}, and that it runs", headers, required_model)


def _paper_probes(settings: Settings) -> Iterator[Probe]:
    """A service counts as configured if a setting uses it or points it elsewhere."""
    used = [feed.service for feed in configured_feeds(settings)]
    if settings.sync.lookup_metadata:
        used += _LOOKUP_SERVICES
    if settings.digest.journals:
        used.append(europepmc.SERVICE)
    known = [*(feed_type.service for feed_type in FEED_TYPES), *_LOOKUP_SERVICES, europepmc.SERVICE]
    for service in distinct(filter(None, known)):
        url = getattr(settings.services, service.url_setting)
        if service in used or url != getattr(Services(), service.url_setting):
            yield Probe(service.name, url.rstrip("/") + service.probe_path, f"`services.{service.url_setting}`")


def _run_probe(probe: Probe) -> Finding:
    if fault := _fault_of(probe):
        return Finding("fault", "services", fault)
    return Finding("ok", "services", f"{probe.name} answers.")


def _fault_of(probe: Probe) -> str | None:
    """Call the service, and say what is wrong. No reply or error is quoted, since either may hold a key."""
    try:
        reply = requests.get(probe.url, headers=probe.headers, timeout=_TIMEOUT_SECONDS, allow_redirects=False)
    except (requests.RequestException, ValueError) as error:
        return f"{probe.name} did not answer ({type(error).__name__}). Check {probe.setting}."
    if reply.status_code != 200:
        is_key_refused = reply.status_code in (401, 403) and probe.headers
        remedy = "Check its key" if is_key_refused else f"Try later, or check {probe.setting}"
        return f"{probe.name} answered {reply.status_code}. {remedy}."
    model = probe.required_model
    if model and f'"{model}"' not in reply.text and f'"{model}:latest"' not in reply.text:
        return f"{probe.name} does not have {model}. Run `ollama pull {model}`."
    return None
