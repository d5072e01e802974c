"""Checking the model providers and the paper services that are configured. No call here spends a token."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import requests

from jarvis_core.errors import UsageError
from jarvis_core.llm.models import missing_setup, named_model
from jarvis_core.settings.model import ENVIRONMENT, Services, Settings
from jarvis_pipeline.doctor.findings import Finding
from jarvis_pipeline.fetch.feeds.registry import configured_feeds

_PROBES = {
    "ollama": ("Ollama", "/api/tags"),
    "anthropic": ("Anthropic", "/v1/models"),
    "openrouter": ("OpenRouter", "/key"),
    "openai": ("The OpenAI-compatible server", "/models"),
}
_SECONDS = 15


@dataclass(frozen=True)
class Probe:
    name: str
    url: str
    setting: str
    """What to correct if it does not answer."""
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    must_list: str = ""


def check_providers(settings: Settings) -> Iterator[Finding]:
    try:
        model = named_model(settings)
        lack = missing_setup(model)
    except UsageError as error:
        lack = f"`chat.provider`: {error}"
    yield Finding("fault" if lack else "ok", "provider", lack or f"{model.spec}. Syncing and searching need none.")


def try_services(settings: Settings) -> list[Finding]:
    findings = [_try(probe) for probe in (*_provider_probes(settings), *_paper_probes(settings))]
    return findings or [Finding("ok", "services", "None is configured.")]


def _provider_probes(settings: Settings) -> Iterator[Probe]:
    """A provider counts as configured if it has a key, an address or, for Ollama, a model."""
    for provider, (name, path) in _PROBES.items():
        model, default = named_model(settings, provider), named_model(Settings(), provider)
        headers = {"Authorization": f"Bearer {model.key}"} if model.key else {}
        headers |= {"anthropic-version": "2026-10-21"} if provider == "anthropic" else {}
        listed = model.name if provider == "ollama" else ""
        if model.key or listed or (model.url != default.url and provider in ("ollama", "openai")):
            setting = f"{ENVIRONMENT[f'services.{provider}_url']}, and that it runs"
            yield Probe(name, model.url + path, setting, headers, listed)


def _paper_probes(settings: Settings) -> Iterator[Probe]:
    """A service counts as configured if a setting uses it or points it elsewhere."""
    lookups, digest = settings.sync.lookup_metadata, settings.digest
    services = (
        ("arXiv", "arxiv_url", "/api/query?id_list=1706.03762", lookups or digest.arxiv_categories),
        (
            "bioRxiv",
            "biorxiv_url",
            "/details/biorxiv/10.1101/172627/na/json",
            any(feed.server != "arXiv" for feed in configured_feeds(settings)),
        ),
        ("Crossref", "crossref_url", "/works/10.7554/eLife.00353", lookups),
    )
    for name, key, path, used in services:
        url = getattr(settings.services, key)
        if used or url != getattr(Services(), key):
            yield Probe(name, url.rstrip("/") + path, f"`services.{key}`")


def _try(probe: Probe) -> Finding:
    """Neither the reply nor the error's text is shown, since either may quote a key."""
    try:
        reply = requests.get(probe.url, headers=probe.headers, timeout=_SECONDS, allow_redirects=False)
    except (requests.RequestException, ValueError) as error:
        return Finding(
            "fault", "services", f"{probe.name} did not answer ({type(error).__name__}). Check {probe.setting}."
        )
    if reply.status_code != 200:
        remedy = (
            "Check its key"
            if reply.status_code in (401, 403) and probe.headers
            else f"Try later, or check {probe.setting}"
        )
        return Finding("fault", "services", f"{probe.name} answered {reply.status_code}. {remedy}.")
    if probe.must_list and not any(f'"{probe.must_list}{tag}"' in reply.text for tag in ("", ":latest")):
        return Finding(
            "fault", "services", f"{probe.name} does not have {probe.must_list}. Run `ollama pull {probe.must_list}`."
        )
    return Finding("ok", "services", f"{probe.name} answers.")
