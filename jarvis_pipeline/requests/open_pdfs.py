"""Fetching a paper's PDF from wherever it is open."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct
from jarvis_core.settings.model import Services
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services import europepmc, openalex
from jarvis_pipeline.fetch.services.http import Service, download
from jarvis_pipeline.requests.downloads import Download, keep_download
from jarvis_pipeline.store.records import Metadata

MAX_LINKS = 5
"""How many of each service's links are tried."""


@dataclass(frozen=True)
class _Directory:
    """A service that knows where papers are open."""

    service: Service
    pdf_urls: Callable[[StageContext, Metadata], list[str]]


def keep_open_pdf(stage: StageContext, metadata: Metadata, *, for_model: bool) -> Download | None:
    """None means that no open PDF is known. An error means that one may exist, and could not be had."""
    problems: list[str] = []
    tried = set()
    for service, url in _links(stage, metadata, problems):
        if url in tried:
            continue
        tried.add(url)
        # Strangers supply these links. Only a mirror that the person has named may lead into their own network.
        is_mirror = getattr(stage.settings.services, service.url_setting) != getattr(Services(), service.url_setting)
        try:
            reply = download(url, guarded=for_model or not is_mirror)
            if b"%PDF-" not in reply.body[:1024]:
                raise JarvisError("a web page came instead, probably a login or a check for robots.")
            return keep_download(stage, reply, only_pdf=True, expected=metadata)
        except JarvisError as error:
            problems.append(f"{url}: {error}")
    if problems:
        raise JarvisError(problems[0])
    return None


def _links(stage: StageContext, metadata: Metadata, problems: list[str]) -> Iterator[tuple[Service, str]]:
    """Each service is asked only once the links of the one before have failed. Its own failure joins `problems`."""
    directories = [_Directory(openalex.SERVICE, _openalex_urls), _Directory(europepmc.SERVICE, europepmc.pdf_urls)]
    for directory in directories:
        try:
            urls = directory.pdf_urls(stage, metadata)
        except JarvisError as error:
            problems.append(f"{directory.service.name} could not be asked for one: {error}")
            continue
        web_urls = [url for url in distinct(urls) if url.startswith(("http://", "https://"))]
        yield from ((directory.service, url) for url in web_urls[:MAX_LINKS])


def _openalex_urls(stage: StageContext, metadata: Metadata) -> list[str]:
    work = openalex.find_work(stage, metadata.doi) if metadata.doi else None
    return work.pdf_urls if work else []
