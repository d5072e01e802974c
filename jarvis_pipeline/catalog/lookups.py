"""Asking Crossref and arXiv about public papers, if the user has opted in."""

import time
from dataclasses import dataclass

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import read_json, write_json
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.records import Metadata

# A paper can be retracted at any time.
FRESH_SECONDS = 90 * 24 * 3600
SERVICES = ("Crossref", "arXiv")


@dataclass(frozen=True)
class Lookup:
    at: float
    metadata: Metadata | None


def load_lookups(home: Home) -> dict[str, Lookup]:
    return read_json(home.user / "lookups.json", dict[str, Lookup], {})


def due_lookups(stage: StageContext) -> list[str]:
    """The identifiers of public papers that have no recent look-up, and whose service has not failed."""
    if not stage.settings.sync.lookup_metadata:
        return []
    fresh = {key for key, lookup in load_lookups(stage.home).items() if time.time() - lookup.at < FRESH_SECONDS}
    papers = [entry for entry in Catalog(stage.home).entries() if entry.kind == "paper"]
    identifiers = []
    entries = []
    for paper in papers:
        for identifier in canonical_ids(paper.doi, paper.arxiv_id):
            if identifier not in fresh and _service(identifier) not in stage.session.failures:
                identifiers.append(identifier)
                entries.append(paper)
    verdicts = Gate(stage.home, stage.settings).verdicts(entries)
    return distinct(
        identifier for identifier, verdict in zip(identifiers, verdicts, strict=True) if verdict == Verdict.PUBLIC
    )


def look_up(stage: StageContext) -> int:
    """One slice of look-ups. A service that fails is left alone until the next sync. Returns how many were due."""
    from jarvis_pipeline.fetch.services.arxiv import arxiv_paper
    from jarvis_pipeline.fetch.services.crossref import crossref_paper

    deadline = time.monotonic() + stage.seconds / 2
    with lock(stage.home, "lookups"):
        lookups = load_lookups(stage.home)
        due = due_lookups(stage)
        try:
            for position, identifier in enumerate(due, 1):
                service = _service(identifier)
                try:
                    if service not in stage.session.failures:
                        fetch_paper = crossref_paper if service == "Crossref" else arxiv_paper
                        paper = fetch_paper(stage, identifier)
                        lookups[identifier] = Lookup(time.time(), paper.reference.metadata if paper else None)
                except JarvisError as error:
                    stage.session.failures[service] = f"Look-ups at {service} wait for the next sync: {error}"
                stage.session.progress("lookups", 1, len(due) - position)
                if time.monotonic() > deadline:
                    break
        finally:
            if due:
                write_json(stage.home.user / "lookups.json", lookups)
    return len(due)


def _service(identifier: str) -> str:
    return "Crossref" if identifier.startswith("10.") else "arXiv"
