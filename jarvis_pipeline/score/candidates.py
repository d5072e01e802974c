"""Which digest is being written, and which papers it has to consider."""

import datetime
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from jarvis_core.home.files import checksum
from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Candidate, Digest, Digests, FeedVersion
from jarvis_core.model.identifiers import canonical, canonical_ids
from jarvis_core.model.requests import Requests
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.analyser import terms
from jarvis_core.text.strings import squash
from jarvis_pipeline.score.notices import is_notice, is_retracted
from jarvis_pipeline.score.ties import TieFinder, padded_terms
from jarvis_pipeline.score.versions import Clues, NewWork, WorkIndex, first_surname, works_of
from jarvis_pipeline.store.records import FeedPaper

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


@dataclass(frozen=True)
class Unconsidered:
    works: list[NewWork]
    repeats: list[Candidate]
    """The versions, not seen before, of works that another digest has considered."""


def unconsidered(
    digests: Digests, digest: Digest, fetched: list[FeedPaper], since: datetime.date | None, finder: TieFinder
) -> Unconsidered:
    """The works that no other digest has considered, and those that none has picked and that get another chance.

    That goes to each from `since` on, and to one whose new version shows a tie that was not known.
    """
    considered: WorkIndex[tuple[str, Candidate]] = WorkIndex()
    known: set[tuple[str, str]] = set()
    for other in (digests.load(name) for name in digests.names() if name != digest.name):
        for paper in (*other.papers, *other.repeats):
            known.update((version.server, version.id) for version in paper.all_versions)
        for paper in other.papers:
            considered.add(Clues.of(paper), (other.name, paper))
    found = Unconsidered([], [])
    for work in works_of(fetched):
        matches = [match for version in work.versions for match in considered.find(Clues.of(version))]
        earlier = [paper for _, paper in matches]
        later = [version for version in work.versions if (version.server, version.id) not in known]
        is_asked_for = since and work.paper.day >= str(since)
        was_untied = earlier and not any(paper.ties for paper in earlier)
        has_new_tie = later and was_untied and finder.ties_of(work.paper).bonus
        if not earlier or ((is_asked_for or has_new_tie) and not any(paper.picked for paper in earlier)):
            found.works.append(work)
        elif later:
            found.repeats.append(_repeat(NewWork(later), *matches[0]))
    return found


def candidate_of(work: NewWork) -> Candidate:
    paper = work.paper
    own = [paper.id, *canonical_ids(paper.metadata.doi)]
    return Candidate(
        id=paper.id,
        title=paper.title,
        doi=paper.metadata.doi,
        server=paper.server,
        url=paper.url,
        venue=paper.metadata.field_value("journal"),
        versions=[FeedVersion(version.server, version.id, version.url) for version in work.versions[1:]],
        same_as=[identifier for identifier in paper.identifiers if identifier not in own],
        surname=first_surname(paper),
    )


def _repeat(work: NewWork, digest_name: str, earlier: Candidate) -> Candidate:
    fate = "picked" if earlier.picked else "passed over"
    why = f"It is the same work as {earlier.server} {earlier.id}, which the digest of {digest_name} {fate}."
    return replace(candidate_of(work), why=why if earlier.picked else f"{why} {earlier.why}")


def picks_acted_on(home: Home, digest: Digest, exclusions: "Exclusions") -> list[Candidate]:
    """The picks that have been rated or added, or are about to be. A revision of the digest must keep them."""
    picks = [paper for paper in digest.papers if paper.picked]
    if not picks:
        return []
    requests = Requests(home).recent(_REQUESTS_READ)
    acted_on = {
        canonical(request.target) or request.target for request in requests if request.action in ("add", "rate")
    }
    acted_on |= set(Digests(home).ratings())
    acted_on |= {requested.partition(" ")[0] for requested in digest.requested}
    return [pick for pick in picks if pick.id in acted_on or exclusions.is_in_library(pick.title, *pick.identifiers)]


class Exclusions:
    """Which papers a digest leaves out: those already in the library, notices, and those with a muted term."""

    def __init__(self, snapshot: Snapshot | None, digest: Digest, muted: tuple[str, ...]) -> None:
        self._library_keys = _library_keys(snapshot, digest) if snapshot else set()
        self._muted = {phrase: padded_terms(phrase) for phrase in muted if terms(phrase)}

    def is_in_library(self, title: str, *identifiers: str | None) -> bool:
        return not self._library_keys.isdisjoint([*canonical_ids(*identifiers), squash(title)])

    def reason(self, paper: FeedPaper) -> str | None:
        if self.is_in_library(paper.title, *paper.identifiers):
            return "It is already in your library."
        if is_notice(paper):
            return "It is a correction, a notice or a journal's front matter, and not a paper."
        if is_retracted(paper):
            return "It has been retracted or withdrawn."
        text = padded_terms(paper.text) if self._muted else ""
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
