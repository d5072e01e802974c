"""The state of the library."""

from dataclasses import dataclass

from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Requests
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import Backlog, stale_stages
from jarvis_core.snapshot.snapshot import Snapshot

Counts = dict[str, int]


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

    def counts(column: str) -> Counts:
        query = f"SELECT name, count(*) FROM (SELECT {column} AS name FROM documents) GROUP BY name ORDER BY 2 DESC, 1"
        return dict(snapshot.tables.rows(query))

    properties: dict[str, Counts] = {}
    pairs = "SELECT p.key, p.value, count(*) FROM (SELECT unnest(properties) AS p FROM documents) GROUP BY ALL"
    for key, value, count in snapshot.tables.rows(f"{pairs} ORDER BY 1, 3 DESC, 2"):
        properties.setdefault(key, {})[value] = count
    slow = manifest.encoder and manifest.encoder.notice
    return Status(
        home=str(home.root),
        published=manifest.published,
        sources=manifest.sources,
        documents=manifest.documents,
        kinds=counts("kind"),
        states=counts("state"),
        private=counts("visibility").get("private", 0),
        highlights=snapshot.tables.rows("SELECT count(*) FROM highlights")[0][0],
        chunks=manifest.chunks,
        vectors=manifest.vectors,
        embed_model=manifest.encoder.model if manifest.encoder else None,
        backlog=manifest.backlog,
        pending_requests=len(Requests(home).pending_files()),
        stale=stale_stages(manifest, load_settings(home)),
        problems=[*manifest.problems, *([slow] if slow else [])],
        notices=manifest.notices,
        tags=counts("unnest(tags)"),
        properties=properties,
    )
