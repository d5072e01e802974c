"""Checking the model providers and the paper services that are configured. No call here spends a token."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

import requests

from jarvis_core.settings.model import Services, Settings
from jarvis_pipeline.doctor.findings import Finding

_PROVIDERS = ("ollama", "anthropic", "openrouter", "openai")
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
    provider = settings.chat.provider.partition(":")[0]
    keys = {"anthropic": ("ANTHROPIC_API_KEY", "api_key"), "openrouter": ("OPENROUTER_API_KEY", "openrouter_api_key")}
    if provider not in _PROVIDERS:
        yield Finding("fault", "provider", f"`chat.provider` is not known. Set it to one of {', '.join(_PROVIDERS)}.")
    elif provider in keys and not getattr(settings.auth, keys[provider][1]):
        yield Finding(
            "fault", "provider", f"{provider} has no key. Set {keys[provider][0]} or `auth.{keys[provider][1]}`."
        )
    else:
        yield Finding("ok", "provider", f"{provider}. Syncing and searching need none.")


def try_services(settings: Settings) -> list[Finding]:
    findings = [_try(probe) for probe in (*_provider_probes(settings), *_paper_probes(settings))]
    return findings or [Finding("ok", "services", "None is configured.")]


def _provider_probes(settings: Settings) -> Iterator[Probe]:
    def base(variable: str, default: str) -> str:
        return (os.environ.get(variable) or default).strip().rstrip("/")

    if settings.chat.ollama_model or os.environ.get("OLLAMA_HOST"):
        host = base("OLLAMA_HOST", "127.0.0.1")
        url = host if "://" in host else f"http://{host}" + ":11434" * (":" not in host.rpartition("]")[2])
        yield Probe(
            "Ollama", f"{url}/api/tags", "OLLAMA_HOST, and that Ollama runs", must_list=settings.chat.ollama_model
        )
    if key := settings.auth.api_key:
        headers = {"Authorization": f"Bearer {key.get_secret_value().strip()}", "anthropic-version": "2026-10-21"}
        yield Probe(
            "Anthropic",
            f"{base('ANTHROPIC_BASE_URL', 'https://api.anthropic.com')}/v1/models",
            "ANTHROPIC_BASE_URL",
            headers,
        )
    if key := settings.auth.openrouter_api_key:
        url = f"{base('OPENROUTER_BASE_URL', 'https://openrouter.ai/api/v1')}/key"
        yield Probe(
            "OpenRouter", url, "OPENROUTER_BASE_URL", {"Authorization": f"Bearer {key.get_secret_value().strip()}"}
        )
    if url := base("OPENAI_BASE_URL", ""):
        token = os.environ.get("OPENAI_API_KEY")
        yield Probe(
            "The OpenAI-compatible server",
            f"{url}/models",
            "OPENAI_BASE_URL",
            {"Authorization": f"Bearer {token}"} if token else {},
        )


def _paper_probes(settings: Settings) -> Iterator[Probe]:
    """A service counts as configured if a setting uses it or points it elsewhere."""
    lookups, digest = settings.sync.lookup_metadata, settings.digest
    services = (
        ("arXiv", "arxiv_url", "/api/query?id_list=1706.03762", lookups or digest.arxiv_categories),
        (
            "bioRxiv",
            "biorxiv_url",
            "/details/biorxiv/10.1101/172627/na/json",
            digest.biorxiv_categories or digest.biorxiv_keywords,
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
