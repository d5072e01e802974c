"""The state of the library."""

from dataclasses import dataclass

from jarvis_core.home.paths import Home
from jarvis_core.model.literature_notes import notes_summary
from jarvis_core.model.requests import Requests
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.manifest import Backlog, stale_stages
from jarvis_core.snapshot.records import Counts
from jarvis_core.snapshot.snapshot import Snapshot


@dataclass(frozen=True)
class Status:
    home: str
    published: str
    sources: list[str]
    documents: int
    kinds: Counts
    states: Counts
    private: int
    highlights: int
    chunks: int
    vectors: int
    embed_model: str | None
    backlog: Backlog
    pending_requests: int
    stale: dict[str, str]
    problems: list[str]
    notices: list[str]
    tags: Counts
    properties: dict[str, Counts]
    """Each frontmatter key's values, the most used first."""


def library_status(home: Home, snapshot: Snapshot) -> Status:
    manifest = snapshot.manifest
    problems = [*manifest.problems, *notes_summary(home).problems.values()]
    if manifest.encoder and manifest.encoder.notice:
        problems.append(manifest.encoder.notice)
    return Status(
        home=str(home.root),
        published=manifest.published,
        sources=manifest.sources,
        documents=manifest.documents,
        kinds=queries.count_documents(snapshot, "kind"),
        states=queries.count_documents(snapshot, "state"),
        private=queries.count_documents(snapshot, "visibility").get("private", 0),
        highlights=queries.count_highlights(snapshot),
        chunks=manifest.chunks,
        vectors=manifest.vectors,
        embed_model=manifest.encoder.model if manifest.encoder else None,
        backlog=manifest.backlog,
        pending_requests=len(Requests(home).pending_files()),
        stale=stale_stages(manifest, load_settings(home)),
        problems=problems,
        notices=manifest.notices,
        tags=queries.count_documents(snapshot, "tags"),
        properties=queries.count_properties(snapshot),
    )
