"""The `scores` stage: decide the digest. The `digest` stage then writes it."""

import datetime
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from jarvis_core.home.files import write_json
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.model.digests import TIERS, Candidate, Coverage, Digests
from jarvis_core.process.background import DIGEST, forget_failures
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.score.candidates import Exclusions, candidate_of, open_digest, picks_acted_on, unconsidered
from jarvis_pipeline.score.ties import TieFinder
from jarvis_pipeline.score.versions import NewWork
from jarvis_pipeline.store.feed_tables import FeedTable, all_fetched

if TYPE_CHECKING:
    from jarvis_pipeline.score.judge import Judgement
    from jarvis_pipeline.score.ranking import Ranked, Ranking

SHORTLIST_SIZE = 30
MAX_MENTIONED = 30
_LOWEST_PICKED_SCORE = TIERS[-1][0]
_LOCAL_ONLY = "The picks come from the local ranking, with no tiers and no automatic additions."


@dataclass(frozen=True)
class ScoresReport:
    candidates: list[Candidate]
    embedded: int
    calls: int
    notices: list[str]


def scores_file(home: Home) -> Path:
    return home.derived / "scores" / "latest.json"


def score_new_papers(stage: StageContext, day: datetime.date, since: datetime.date | None = None) -> ScoresReport:
    # scikit-learn and the gateway would slow every sync's start.
    from jarvis_pipeline.score.judge import judge
    from jarvis_pipeline.score.ranking import rank

    home = stage.home
    settings = stage.settings.digest
    with lock(home, "digest"):
        snapshot = Snapshot.current(home) if current_folder(home) else None
        digest = open_digest(Digests(home), day)
        finder = TieFinder(settings, snapshot)
        new = unconsidered(Digests(home), digest, all_fetched(home), since, finder)
        exclusions = Exclusions(snapshot, digest, settings.muted)
        eligible, excluded = _apply_exclusions(new.works, exclusions)

        ranking = rank(stage, snapshot, [work.paper for work in eligible.values()], finder)
        shortlist = ranking.papers[: max(SHORTLIST_SIZE, 2 * settings.max_results)]
        judgement = judge(stage, [ranked.paper for ranked in shortlist], day)
        in_order = _ranked_candidates(ranking, eligible)
        judged = [_shortlisted(paper, ranked, judgement) for paper, ranked in zip(in_order, shortlist, strict=False)]
        papers = _choose_picks(judged, settings.max_results) + in_order[len(shortlist) :] + excluded
        kept = picks_acted_on(home, digest, exclusions)
        papers = _with_kept_picks(papers, kept)
        mention_notices = _mention(papers, eligible)

        earlier_judge = digest.judge if any(pick.score for pick in kept) else None
        digest.judge = judgement.model if judgement.verdicts else earlier_judge
        digest.papers = papers
        digest.repeats = new.repeats
        problems = ranking.notices + _judge_notices(judgement, len(shortlist))
        digest.notices = problems + mention_notices
        digest.coverage = _coverage(stage, papers)
        write_json(scores_file(home), digest)
        forget_failures(home, DIGEST)
    return ScoresReport(papers, ranking.embedded, judgement.calls, problems)


def _apply_exclusions(works: list[NewWork], exclusions: Exclusions) -> tuple[dict[str, NewWork], list[Candidate]]:
    """Return the works to rank by their ids, and a candidate with the reason for each of the others."""
    eligible = {}
    excluded = []
    for work in works:
        if reason := exclusions.reason(work.paper):
            excluded.append(replace(candidate_of(work), why=reason))
        else:
            eligible[work.paper.id] = work
    return eligible, excluded


def _ranked_candidates(ranking: "Ranking", works: dict[str, NewWork]) -> list[Candidate]:
    """The candidates in the order of the ranking, each as if it were below the shortlist."""
    return [
        replace(
            candidate_of(works[ranked.paper.id]),
            rank=place,
            why=f"It ranked {place:,} of {len(ranking.papers):,} for your taste, too low for the shortlist.",
            followed=ranked.ties.followed,
            searches=ranked.ties.searches,
            cites=ranked.ties.cites,
        )
        for place, ranked in enumerate(ranking.papers, 1)
    ]


def _shortlisted(candidate: Candidate, ranked: "Ranked", judgement: "Judgement") -> Candidate:
    metadata = ranked.paper.metadata
    paper = replace(
        candidate, shortlisted=True, closest=ranked.closest, authors=metadata.authors, abstract=metadata.abstract
    )
    verdict = judgement.verdicts.get(paper.id)
    if not verdict:
        return paper
    return replace(
        paper, score=verdict.score, track=verdict.track, summary=verdict.summary, matters=verdict.why, weak=verdict.weak
    )


def _choose_picks(shortlist: list[Candidate], max_picks: int) -> list[Candidate]:
    """Sort the shortlist best first, and set each paper's `picked` and `why`.

    A paper that the judge missed can be picked, after the tiers, if the local ranking alone would pick it.
    """

    def is_pickable(paper: Candidate) -> bool:
        if paper.score:
            return paper.score >= _LOWEST_PICKED_SCORE
        return (paper.rank or 0) <= max_picks

    def merit(paper: Candidate) -> float:
        if paper.score:
            return paper.score
        return _LOWEST_PICKED_SCORE - 1e-6 if is_pickable(paper) else 0

    ordered = sorted(shortlist, key=lambda paper: -merit(paper))
    for place, paper in enumerate(ordered):
        paper.picked = place < max_picks and is_pickable(paper)
        paper.why = _why_picked(paper) if paper.picked else _why_not_picked(paper, max_picks)
    return ordered


def _why_picked(paper: Candidate) -> str:
    closest = f"Closest to {paper.closest.label} “{paper.closest.title}”." if paper.closest else ""
    return " ".join(filter(None, (paper.matters, *paper.ties, closest))) or "It is among the newest."


def _why_not_picked(paper: Candidate, max_picks: int) -> str:
    if paper.score and paper.score < _LOWEST_PICKED_SCORE:
        return f"It was shortlisted, and the judge scored it {paper.score:g}. Picks start at {_LOWEST_PICKED_SCORE}."
    standing = f"The judge scored it {paper.score:g}" if paper.score else f"It ranked {paper.rank} for your taste"
    return f"{standing}, and `digest.max_results` allows {counted(max_picks, 'pick')}."


def _with_kept_picks(papers: list[Candidate], kept: list[Candidate]) -> list[Candidate]:
    """The kept picks stay as the reader saw them, even if that makes more than `digest.max_results`."""
    kept_by_id = {pick.id: pick for pick in kept}
    # Since the last revision, another version may have come to stand for a kept pick's work.
    others = [paper for paper in papers if paper.id in kept_by_id or kept_by_id.keys().isdisjoint(paper.identifiers)]
    merged = {paper.id: paper for paper in others} | kept_by_id
    picks = sorted((paper for paper in merged.values() if paper.picked), key=lambda pick: -(pick.score or 0))
    return picks + [paper for paper in merged.values() if not paper.picked]


def _mention(papers: list[Candidate], works: dict[str, NewWork]) -> list[str]:
    """Mark the best of the papers that have ties and were not picked. Returns a notice if any are left unmarked."""
    tied = [paper for paper in papers if paper.ties and not paper.picked]
    for paper in tied[:MAX_MENTIONED]:
        metadata = works[paper.id].paper.metadata
        paper.mentioned = True
        paper.authors = metadata.authors
        paper.abstract = metadata.abstract
        paper.why = " ".join([*paper.ties, paper.why])
    if len(tied) <= MAX_MENTIONED:
        return []
    return [
        f"Beside the picks, {len(tied):,} papers cite yours or match a search or an author that you follow. The best "
        f"{MAX_MENTIONED} are listed, and `jarvis show-digest --json` has them all."
    ]


def _judge_notices(judgement: "Judgement", shortlisted: int) -> list[str]:
    missed = shortlisted - len(judgement.verdicts)
    if not missed:
        return []
    if judgement.model is None:
        return [f"No judge model is configured. {_LOCAL_ONLY}"]
    cause = judgement.problem or f"{judgement.model} gave no valid verdict."
    if not judgement.verdicts:
        return [f"The judge failed: {cause} {_LOCAL_ONLY}"]
    return [f"{missed} of {shortlisted} shortlisted papers were not judged: {cause}"]


def _coverage(stage: StageContext, papers: list[Candidate]) -> list[Coverage]:
    """Count, for each server, the papers that were fetched, new, shortlisted and picked."""
    # Its HTTP client would slow every sync's start.
    from jarvis_pipeline.fetch.feeds.registry import configured_feeds

    states = FeedTable(stage.home).states()
    feeds = configured_feeds(stage.settings)
    new = _count_by_server(papers)
    shortlisted = _count_by_server([paper for paper in papers if paper.shortlisted])
    picked = _count_by_server([paper for paper in papers if paper.picked])
    lines = []
    for server in distinct(feed.server for feed in feeds):
        server_states = [states[feed.name] for feed in feeds if feed.server == server and feed.name in states]
        fetched = {paper_id for state in server_states for paper_id in state.fetched}
        remarks = [state.remark for state in server_states if state.remark]
        failed = any(state.failed for state in server_states)
        lines.append(Coverage(server, len(fetched), new[server], shortlisted[server], picked[server], remarks, failed))
    return lines


def _count_by_server(papers: list[Candidate]) -> Counter[str]:
    """A work counts for each server that gave a version of it."""
    counts: Counter[str] = Counter()
    for paper in papers:
        counts.update({version.server for version in paper.all_versions})
    return counts
