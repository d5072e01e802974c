"""What the digests did with one preprint."""

from dataclasses import replace

from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.model.identifiers import canonical
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.lookup import matching_documents
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.engine import Engine
from jarvis_query.search.why import Trace, trace


def trace_preprint(home: Home, name: str, query: str | None) -> Trace | None:
    """None if `name` is no identifier. For one that the library holds, the digest's reasons follow the library's."""
    if not (wanted := canonical(name)):
        return None
    found = _in_digests(Digests(home), wanted)
    if current_folder(home) and matching_documents((snapshot := Snapshot.current(home)).tables, name):
        held = trace(snapshot, Engine(load_settings(home)), name, query)
        return replace(held, reasons=held.reasons + (found.reasons if found else []))
    if found or not (latest := Digests(home).latest()):
        return found
    reason = (
        f"{wanted} was not fetched for any digest: it is outside your categories and keywords or the days that were "
        f"read, was announced after the digest of {latest.name}, or its source failed. That digest covered:"
    )
    return Trace("not fetched", [reason, *map(str, latest.coverage)])


def _in_digests(digests: Digests, wanted: str) -> Trace | None:
    for digest in map(digests.load, digests.names()):
        for paper in (one for one in digest.papers if wanted in (one.id, canonical(one.doi or ""))):
            state = "picked" if paper.picked else "passed over"
            scored = f", with a score of {paper.score:g}" if paper.picked and paper.score else ""
            return Trace(state, [f"{paper.title} was {state} in the digest of {digest.name}{scored}.", paper.why])
    return None
