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
_TELLING_TITLE = 20
_REQUESTS_READ = 1000


def is_edited(digest: Digest) -> bool:
    return any(Path(path).exists() and checksum(Path(path)) not in ours for path, ours in digest.written.items())


def open_digest(digests: Digests, day: datetime.date) -> Digest:
    """A second run on one day revises that day's digest, unless the reader has edited it."""
    latest, names = digests.latest(), digests.names()
    if latest and latest.name.startswith(str(day)) and not is_edited(latest):
        return latest
    return Digest(name=next(name for n in count(1) if (name := f"{day}-{n}" if n > 1 else str(day)) not in names))


def unsettled(
    digests: Digests, digest: Digest, preprints: dict[str, Preprint], since: datetime.date | None
) -> list[Preprint]:
    """Those that no other digest has considered. With `since`, also those from then on that it passed over."""
    left = dict(preprints)
    for earlier in (digests.load(name) for name in digests.names() if name != digest.name):
        for paper in (one for one in earlier.papers if one.id in left):
            if paper.picked or not (since and left[paper.id].day >= str(since)):
                del left[paper.id]
    return list(left.values())


def picks_acted_on(home: Home, digest: Digest, exclusions: "Exclusions") -> list[Candidate]:
    """The picks that have been rated or added, or are about to be. A revision of the digest must keep them."""
    picks = [paper for paper in digest.papers if paper.picked]
    if not picks:
        return []
    requests = Requests(home).recent(_REQUESTS_READ)
    acted_on = {canonical(request.target) for request in requests if request.action in ("add", "rate")}
    acted_on |= set(Digests(home).ratings())
    acted_on |= {requested.partition(" ")[0] for requested in digest.requested}
    return [pick for pick in picks if pick.id in acted_on or exclusions.is_held(pick.title, pick.id, pick.doi)]


class Exclusions:
    def __init__(self, snapshot: Snapshot | None, digest: Digest, muted: tuple[str, ...]) -> None:
        # What this very digest added must not count against its own picks when it is revised.
        own = {paper.partition(" ")[0] for paper in digest.requested}
        query = "SELECT identifiers, if(kind = 'paper', plain_title, ''), automatic FROM delta.documents"
        held = [row for row in snapshot.tables.rows(query) if not (row[2] and own & {*row[0]})] if snapshot else []
        self._held = {key for ids, title, _ in held for key in (*ids, *[title] * (len(title) >= _TELLING_TITLE))}
        self._muted = {phrase: f" {' '.join(terms(phrase))} " for phrase in muted if terms(phrase)}

    def is_held(self, title: str, *identifiers: str | None) -> bool:
        return not self._held.isdisjoint([*canonical_ids(*identifiers), squash(title)])

    def reason(self, preprint: Preprint) -> str | None:
        if self.is_held(preprint.title, preprint.id, preprint.metadata.doi, preprint.published_doi):
            return "It is already in your library."
        text = f" {' '.join(terms(preprint.text))} " if self._muted else ""
        return next(
            (f"It has the muted term “{phrase}”." for phrase, stems in self._muted.items() if stems in text), None
        )
