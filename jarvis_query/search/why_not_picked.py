"""What the digests did with one preprint."""

from dataclasses import replace

from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.model.identifiers import canonical
from jarvis_core.snapshot.lookup import matching_documents
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_query.search.engine import Engine
from jarvis_query.search.why import Trace, trace


def trace_preprint(home: Home, snapshot: Snapshot | None, engine: Engine, name: str, query: str | None) -> Trace | None:
    """What became of the preprint that `name` identifies, or None if it is no identifier or there is no digest.

    For one that the library holds, the digest's reasons follow the library's.
    """
    wanted = canonical(name)
    if not wanted:
        return None
    digests = Digests(home)
    in_digest = _in_digests(digests, wanted)
    if snapshot and matching_documents(snapshot.tables, name):
        held = trace(snapshot, engine, name, query)
        return replace(held, reasons=held.reasons + in_digest.reasons) if in_digest else held
    if in_digest:
        return in_digest
    latest = digests.latest()
    if not latest:
        return None
    reason = (
        f"{wanted} was not fetched for any digest: it is outside your categories and keywords or the days that were "
        f"read, was announced after the digest of {latest.name}, or its source failed. That digest covered:"
    )
    return Trace("not fetched", [reason, *map(str, latest.coverage)])


def _in_digests(digests: Digests, wanted: str) -> Trace | None:
    for digest in map(digests.load, digests.names()):
        for paper in digest.papers:
            if wanted not in (paper.id, canonical(paper.doi or "")):
                continue
            state = "picked" if paper.picked else "passed over"
            scored = f", with a score of {paper.score:g}" if paper.picked and paper.score else ""
            return Trace(state, [f"{paper.title} was {state} in the digest of {digest.name}{scored}.", paper.why])
    return None
