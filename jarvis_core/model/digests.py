"""What each digest decided, and the reader's ratings. The pipeline writes them, and both sides read them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.home.files import read_json, write_json
from jarvis_core.home.paths import Home
from jarvis_core.home.portable import read_portable, write_portable
from jarvis_core.model.alerts import Alert
from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.privacy.sources import Source
from jarvis_core.text.strings import counted

TIERS = ((9, "Must read"), (7, "Worth reading"), (5, "Skim"))
MENTIONED = "Also tied to what you follow"
_NAME = re.compile(r"\d{4}-\d\d-\d\d(-\d+)?")


@dataclass(frozen=True, kw_only=True)
class Closest:
    """The paper, highlight, note, interest, search or rating of the reader's that a new paper is most like."""

    kind: str
    """`paper`, `highlight`, `note`, `interest`, `search` or `rating`."""
    title: str
    quote: str | None = None
    doc_id: str | None = None
    link: str | None = None

    @property
    def label(self) -> str:
        labels = {
            "highlight": "your highlight in",
            "interest": "your interest in",
            "search": "your saved search",
            "rating": "a paper that you liked,",
        }
        return labels.get(self.kind, f"your {self.kind}")


@dataclass(frozen=True)
class CitedPaper:
    """A paper of the reader's that a new one cites."""

    doc_id: str
    title: str
    link: str | None = None


@dataclass(frozen=True)
class FeedVersion:
    """A work as one feed gave it."""

    server: str
    id: str
    url: str


@dataclass(kw_only=True)
class Candidate:
    """A new paper that a digest considered, with what was decided about it."""

    id: str
    title: str
    doi: str | None
    score: float | None = None
    picked: bool = False
    why: str = ""
    """For a pick, the reason to read it. For any other, the reason that it is not one."""
    rank: int | None = None
    """Its place in the local ranking."""
    shortlisted: bool = False
    server: str
    url: str
    versions: list[FeedVersion] = field(default_factory=list)
    """The same work as other feeds gave it, such as the preprint of a journal's article."""
    same_as: list[str] = field(default_factory=list)
    """The work's further canonical identifiers."""
    surname: str = ""
    """Its first author's, by which a later version is recognised."""
    cites: list[CitedPaper] = field(default_factory=list)
    searches: list[str] = field(default_factory=list)
    """The saved searches whose words it has."""
    followed: list[str] = field(default_factory=list)
    venue: str | None = None
    authors: list[str] = field(default_factory=list)
    """The authors, and the fields below, are kept only for the papers that were shortlisted or are shown."""
    abstract: str | None = None
    closest: Closest | None = None
    track: str | None = None
    summary: str | None = None
    matters: str | None = None
    weak: bool = False
    mentioned: bool = False
    """Whether it is listed after the picks, for what it cites or for a search or an author that the reader follows."""

    @property
    def identifiers(self) -> list[str]:
        return [self.id, *canonical_ids(self.doi), *self.same_as]

    @property
    def all_versions(self) -> list[FeedVersion]:
        return [FeedVersion(self.server, self.id, self.url), *self.versions]

    @property
    def is_shown(self) -> bool:
        return self.picked or self.mentioned

    @property
    def ties(self) -> list[str]:
        """A sentence for each way in which it touches what the reader follows or holds."""
        sentences = []
        if self.followed:
            sentences.append(f"By {', '.join(self.followed)}, whom you follow.")
        sentences += [f"It matches your saved search “{search}”." for search in self.searches]
        if self.cites:
            titles = "; ".join(f"“{cited.title}”" for cited in self.cites)
            sentences.append(f"It cites {counted(len(self.cites), 'paper')} of yours: {titles}.")
        return sentences


@dataclass(frozen=True)
class Coverage:
    """How many of one server's papers reached each step of a digest."""

    server: str
    fetched: int
    new: int
    shortlisted: int
    picked: int
    remarks: list[str]
    failed: bool

    def __str__(self) -> str:
        counts = f"{self.fetched:,} fetched, {self.new:,} new, {self.shortlisted} shortlisted, {self.picked} picked."
        return " ".join([f"{self.server}: {counts}", *self.remarks])


@dataclass(kw_only=True)
class Digest:
    name: str
    """Its date, with a number if the day has several."""
    judge: str | None = None
    private: bool = False
    notices: list[str] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    papers: list[Candidate] = field(default_factory=list)
    """Every paper that was considered, best first."""
    repeats: list[Candidate] = field(default_factory=list)
    """New versions of papers that an earlier digest considered."""
    alerts: list[Alert] = field(default_factory=list)
    """What has happened to the library's papers since the digest before."""
    at: str | None = None
    """When it was written, as an ISO time in UTC."""
    path: str = ""
    written: dict[str, list[str]] = field(default_factory=dict)
    """The checksums that we have given each of its files. Any other content is the reader's."""
    requested: list[str] = field(default_factory=list)

    @property
    def fetched_nothing(self) -> bool:
        return bool(self.coverage) and all(server.failed and not server.fetched for server in self.coverage)

    def sections(self) -> list[tuple[str, list[Candidate]]]:
        """The picks under their headings, in the order of `papers`, and then the papers that are only mentioned."""
        by_heading: dict[str, list[Candidate]] = {}
        for paper in self.papers:
            if paper.picked:
                by_heading.setdefault(self._heading_of(paper), []).append(paper)
        if mentioned := [paper for paper in self.papers if paper.mentioned]:
            by_heading[MENTIONED] = mentioned
        return list(by_heading.items())

    def as_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "judge": self.judge,
            "notices": self.notices,
            "coverage": self.coverage,
            "alerts": self.alerts,
            "papers": [_candidate_json(paper) for paper in self.papers],
        }

    def _heading_of(self, pick: Candidate) -> str:
        for lowest_score, heading in TIERS:
            if (pick.score or 0) >= lowest_score:
                return heading
        return "Not judged" if self.judge else "Picks"


def _candidate_json(paper: Candidate) -> dict[str, object]:
    shown = ("id", "title", "doi", "score", "picked", "why", "rank", "url", "track", "summary", "weak")
    ties = ("server", "venue", "versions", "cites", "searches", "followed", "mentioned")
    return {name: getattr(paper, name) for name in (*shown, *ties)}


@dataclass(frozen=True)
class Rating:
    up: bool
    title: str
    abstract: str = ""


class Digests:
    def __init__(self, home: Home) -> None:
        self._root = home.root
        self.folder = home.user / "digests"
        self._ratings = home.user / "ratings.json"

    def names(self) -> list[str]:
        """The names of the stored digests, latest first."""
        found = (path.stem for path in (self.folder / "records").glob("*.json") if _NAME.fullmatch(path.stem))
        return sorted(found, key=lambda name: (name[:10], len(name), name), reverse=True)

    def load(self, name: str) -> Digest:
        return read_portable(self._root, self._file("records", name), Digest, Digest(name=name))

    def latest(self) -> Digest | None:
        names = self.names()
        return self.load(names[0]) if names else None

    def save(self, digest: Digest, named: list[Source]) -> None:
        """Store a digest, and add the documents that it has `named` to its sources.

        Earlier sources are kept, since an earlier text of this digest may still be in the index.
        """
        known = self.sources_of(digest.name) or []
        sources = known + [source for source in named if source not in known]
        write_portable(self._root, self._file("sources", digest.name), sources)
        write_portable(self._root, self._file("records", digest.name), digest)

    def sources_of(self, name: str) -> list[Source] | None:
        """The reader's documents that a digest names, or None if this library has no record of that digest."""
        if not (_NAME.fullmatch(name) and self._file("sources", name).exists()):
            return None
        return read_portable(self._root, self._file("sources", name), list[Source], [])

    def ratings(self) -> dict[str, Rating]:
        """The reader's ratings, by a new paper's id or a `doc_id`."""
        return read_json(self._ratings, dict[str, Rating], {})

    def save_ratings(self, ratings: dict[str, Rating]) -> None:
        write_json(self._ratings, ratings)

    def _file(self, kind: str, name: str) -> Path:
        return self.folder / kind / f"{name}.json"
