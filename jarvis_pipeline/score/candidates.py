"""Which digest is being written, and which preprints it has to consider."""

import datetime
from itertools import count
from pathlib import Path

from jarvis_core.home.files import checksum
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Candidate, Digest, Digests
from jarvis_core.model.identifiers import canonical, canonical_ids
from jarvis_core.model.requests import Requests
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import terms
from jarvis_core.text.strings import squash
from jarvis_pipeline.store.records import Preprint

# Shorter titles, such as "Introduction", are shared by different works.
_MIN_DISTINCTIVE_TITLE = 20
_REQUESTS_READ = 1000


def is_edited(digest: Digest) -> bool:
    """Whether one of the digest's files now differs from every version that Jarvis wrote."""
    return any(
        Path(path).exists() and checksum(Path(path)) not in checksums for path, checksums in digest.written.items()
    )


def open_digest(digests: Digests, day: datetime.date) -> Digest:
    """The digest to write: the day's latest one, to be revised, or a new one if there is none or it was edited."""
    latest = digests.latest()
    taken = digests.names()
    if latest and latest.name.startswith(str(day)) and not is_edited(latest):
        return latest
    names = (f"{day}-{number}" if number > 1 else str(day) for number in count(1))
    return Digest(name=next(name for name in names if name not in taken))


def unconsidered_preprints(
    digests: Digests, digest: Digest, preprints: dict[str, Preprint], since: datetime.date | None
) -> list[Preprint]:
    """The preprints that no other digest has considered, and those from `since` on that none has picked."""
    remaining = dict(preprints)
    other_digests = (digests.load(name) for name in digests.names() if name != digest.name)
    for other in other_digests:
        for paper in other.papers:
            if paper.id not in remaining:
                continue
            is_reconsidered = since and remaining[paper.id].day >= str(since)
            if paper.picked or not is_reconsidered:
                del remaining[paper.id]
    return list(remaining.values())


def picks_acted_on(home: Home, digest: Digest, exclusions: "Exclusions") -> list[Candidate]:
    """The picks that have been rated or added, or are about to be. A revision of the digest must keep them."""
    picks = [paper for paper in digest.papers if paper.picked]
    if not picks:
        return []
    requests = Requests(home).recent(_REQUESTS_READ)
    acted_on = {canonical(request.target) for request in requests if request.action in ("add", "rate")}
    acted_on |= set(Digests(home).ratings())
    acted_on |= {requested.partition(" ")[0] for requested in digest.requested}
    return [pick for pick in picks if pick.id in acted_on or exclusions.is_in_library(pick.title, pick.id, pick.doi)]


class Exclusions:
    """Which preprints a digest leaves out: those already in the library, and those with a muted term."""

    def __init__(self, snapshot: Snapshot | None, digest: Digest, muted: tuple[str, ...]) -> None:
        self._library_keys = _library_keys(snapshot, digest) if snapshot else set()
        self._muted = {phrase: _padded_terms(phrase) for phrase in muted if terms(phrase)}

    def is_in_library(self, title: str, *identifiers: str | None) -> bool:
        return not self._library_keys.isdisjoint([*canonical_ids(*identifiers), squash(title)])

    def reason(self, preprint: Preprint) -> str | None:
        if self.is_in_library(preprint.title, preprint.id, preprint.metadata.doi, preprint.published_doi):
            return "It is already in your library."
        text = _padded_terms(preprint.text) if self._muted else ""
        for phrase, stems in self._muted.items():
            if stems in text:
                return f"It has the muted term “{phrase}”."
        return None


def _library_keys(snapshot: Snapshot, digest: Digest) -> set[str]:
    """The identifiers and distinctive titles of the library's documents."""
    requested = {paper.partition(" ")[0] for paper in digest.requested}
    query = "SELECT identifiers, if(kind = 'paper', plain_title, ''), automatic FROM delta.documents"
    keys: set[str] = set()
    for identifiers, title, automatic in snapshot.tables.rows(query):
        # What this very digest added must not count against its own picks when it is revised.
        if automatic and requested.intersection(identifiers):
            continue
        keys.update(identifiers)
        if len(title) >= _MIN_DISTINCTIVE_TITLE:
            keys.add(title)
    return keys


def _padded_terms(text: str) -> str:
    """The text's stems with a space on each side of each, so that a phrase matches only whole words."""
    return f" {' '.join(terms(text))} "
