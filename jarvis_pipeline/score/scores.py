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
from jarvis_pipeline.score.candidates import Exclusions, open_digest, picks_acted_on, unconsidered_preprints
from jarvis_pipeline.store.preprints import Preprints
from jarvis_pipeline.store.records import Preprint

if TYPE_CHECKING:
    from jarvis_pipeline.score.judge import Judgement
    from jarvis_pipeline.score.ranking import Ranked, Ranking

SHORTLIST_SIZE = 30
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


def score_preprints(stage: StageContext, day: datetime.date, since: datetime.date | None = None) -> ScoresReport:
    # scikit-learn and the gateway would slow every sync's start.
    from jarvis_pipeline.score.judge import judge
    from jarvis_pipeline.score.ranking import rank

    home = stage.home
    settings = stage.settings.digest
    with lock(home, "digest"):
        snapshot = Snapshot.current(home) if current_folder(home) else None
        digest = open_digest(Digests(home), day)
        preprints = unconsidered_preprints(Digests(home), digest, Preprints(home).all(), since)
        exclusions = Exclusions(snapshot, digest, settings.muted)
        eligible, excluded = _apply_exclusions(preprints, exclusions)

        ranking = rank(stage, snapshot, eligible)
        shortlist = ranking.papers[: max(SHORTLIST_SIZE, 2 * settings.max_results)]
        judgement = judge(stage, [ranked.preprint for ranked in shortlist], day)
        judged = [_shortlisted(place, ranked, judgement) for place, ranked in enumerate(shortlist, 1)]
        papers = _choose_picks(judged, settings.max_results) + _below_shortlist(ranking, len(shortlist)) + excluded
        kept = picks_acted_on(home, digest, exclusions)
        papers = _with_kept_picks(papers, kept)

        earlier_judge = digest.judge if any(pick.score for pick in kept) else None
        digest.judge = judgement.model if judgement.verdicts else earlier_judge
        digest.papers = papers
        digest.notices = ranking.notices + _judge_notices(judgement, len(shortlist))
        digest.coverage = _coverage(stage, papers)
        write_json(scores_file(home), digest)
        forget_failures(home, DIGEST)
    return ScoresReport(papers, ranking.embedded, judgement.calls, digest.notices)


def _apply_exclusions(preprints: list[Preprint], exclusions: Exclusions) -> tuple[list[Preprint], list[Candidate]]:
    """Return the preprints to rank, and a candidate with the reason for each of the others."""
    eligible = []
    excluded = []
    for preprint in preprints:
        if reason := exclusions.reason(preprint):
            excluded.append(replace(_candidate(preprint), why=reason))
        else:
            eligible.append(preprint)
    return eligible, excluded


def _below_shortlist(ranking: "Ranking", shortlisted: int) -> list[Candidate]:
    papers = []
    for place, ranked in enumerate(ranking.papers[shortlisted:], shortlisted + 1):
        why = f"It ranked {place:,} of {len(ranking.papers):,} for your taste, too low for the shortlist."
        papers.append(replace(_candidate(ranked.preprint), rank=place, why=why))
    return papers


def _candidate(preprint: Preprint) -> Candidate:
    return Candidate(
        id=preprint.id, title=preprint.title, doi=preprint.metadata.doi, server=preprint.server, url=preprint.url
    )


def _shortlisted(place: int, ranked: "Ranked", judgement: "Judgement") -> Candidate:
    paper = replace(
        _candidate(ranked.preprint),
        rank=place,
        shortlisted=True,
        closest=ranked.closest,
        authors=ranked.preprint.metadata.authors,
        abstract=ranked.preprint.metadata.abstract,
        followed=ranked.followed,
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
    followed = f"By {', '.join(paper.followed)}, whom you follow." if paper.followed else ""
    closest = f"Closest to {paper.closest.label} “{paper.closest.title}”." if paper.closest else ""
    return " ".join(filter(None, (paper.matters, followed, closest))) or "It is among the newest."


def _why_not_picked(paper: Candidate, max_picks: int) -> str:
    if paper.score and paper.score < _LOWEST_PICKED_SCORE:
        return f"It was shortlisted, and the judge scored it {paper.score:g}. Picks start at {_LOWEST_PICKED_SCORE}."
    standing = f"The judge scored it {paper.score:g}" if paper.score else f"It ranked {paper.rank} for your taste"
    return f"{standing}, and `digest.max_results` allows {counted(max_picks, 'pick')}."


def _with_kept_picks(papers: list[Candidate], kept: list[Candidate]) -> list[Candidate]:
    """The kept picks stay as the reader saw them, even if that makes more than `digest.max_results`."""
    kept_by_id = {pick.id: pick for pick in kept}
    merged = {paper.id: paper for paper in papers} | kept_by_id
    picks = sorted((paper for paper in merged.values() if paper.picked), key=lambda pick: -(pick.score or 0))
    return picks + [paper for paper in merged.values() if not paper.picked]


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

    states = Preprints(stage.home).states()
    feeds = configured_feeds(stage.settings)
    new = Counter(paper.server for paper in papers)
    shortlisted = Counter(paper.server for paper in papers if paper.shortlisted)
    picked = Counter(paper.server for paper in papers if paper.picked)
    lines = []
    for server in distinct(feed.server for feed in feeds):
        server_states = [states[feed.name] for feed in feeds if feed.server == server and feed.name in states]
        fetched = {preprint_id for state in server_states for preprint_id in state.fetched}
        remarks = [state.remark for state in server_states if state.remark]
        failed = any(state.failed for state in server_states)
        lines.append(Coverage(server, len(fetched), new[server], shortlisted[server], picked[server], remarks, failed))
    return lines
