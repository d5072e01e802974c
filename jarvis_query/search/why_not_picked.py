"""What the digests did with one paper."""

import os
from collections.abc import Callable
from dataclasses import replace

from jarvis_core.home.paths import Home, absolute
from jarvis_core.model.digests import Candidate, Digests
from jarvis_core.model.formats import SUFFIXES
from jarvis_core.model.identifiers import canonical, canonical_or_pmid, doi_in_url, is_feed_id
from jarvis_core.snapshot.lookup import matching_documents
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import squash, words
from jarvis_query.search.engine import Engine
from jarvis_query.search.why import Trace, trace

_FEWEST_WORDS_IN_A_TITLE = 3


def trace_new_paper(
    home: Home, snapshot: Snapshot | None, engine: Engine, name: str, query: str | None
) -> Trace | None:
    """What became of the paper with this identifier, URL or title. None if `name` is no such, or there is no digest.

    For one that the library holds, the digest's reasons follow the library's.
    """
    name = name.strip()
    is_meant = _matcher(name)
    digests = Digests(home)
    latest = digests.latest() if is_meant else None
    if not (is_meant and latest):
        return None
    in_digest = _in_digests(digests, is_meant)
    if snapshot and matching_documents(snapshot.tables, name):
        held = trace(snapshot, engine, name, query)
        return replace(held, reasons=held.reasons + in_digest.reasons) if in_digest else held
    if in_digest:
        return in_digest
    shown = canonical_or_pmid(name) or f"“{name}”"
    reason = (
        f"{shown} is not in your library, and was not fetched for any digest: it is outside your feeds or the days "
        f"that were read, was announced after the digest of {latest.name}, or its source failed. That digest covered:"
    )
    return Trace("not fetched", [reason, *map(str, latest.coverage)])


def _matcher(name: str) -> Callable[[Candidate], bool] | None:
    """A test for the paper that `name` means, or None if it means a file."""
    if identifier := canonical_or_pmid(name):
        return lambda paper: identifier in paper.identifiers
    if is_feed_id(name):
        return lambda paper: name in paper.identifiers
    if name.startswith(("http://", "https://")):
        doi = canonical(doi_in_url(name) or "")
        return lambda paper: doi in paper.identifiers or any(_is_same_page(name, own.url) for own in paper.all_versions)
    is_path = name.startswith(("/", "~", ".")) or name.lower().endswith(SUFFIXES) or os.path.lexists(absolute(name))
    if is_path or len(words(name)) < _FEWEST_WORDS_IN_A_TITLE:
        return None
    title = squash(name)
    return lambda paper: title in squash(paper.title)


def _is_same_page(typed: str, given: str) -> bool:
    """A feed's links often end in a query that only says where the reader came from."""
    return typed in (given, given.partition("?")[0])


def _in_digests(digests: Digests, is_meant: Callable[[Candidate], bool]) -> Trace | None:
    repeat = None
    for digest in map(digests.load, digests.names()):
        for paper in filter(is_meant, digest.papers):
            state = "picked" if paper.picked else "passed over"
            scored = f", with a score of {paper.score:g}" if paper.picked and paper.score else ""
            reasons = [f"{paper.title} was {state} in the digest of {digest.name}{scored}.", paper.why]
            if paper.versions:
                versions = " and ".join(f"{version.server} {version.id}" for version in paper.all_versions)
                reasons.append(f"{versions} are one work, and were one candidate.")
            return Trace(state, reasons)
        for paper in filter(is_meant, digest.repeats):
            repeat = Trace("passed over", [f"{paper.title} was left out of the digest of {digest.name}.", paper.why])
    return repeat
