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
from jarvis_pipeline.fetch.feeds.registry import configured_feeds
from jarvis_pipeline.score.candidates import Exclusions, open_digest, picks_acted_on, unsettled
from jarvis_pipeline.store.preprints import Preprints
from jarvis_pipeline.store.records import Preprint

if TYPE_CHECKING:
    from jarvis_pipeline.score.judge import Judgement
    from jarvis_pipeline.score.ranking import Ranked

SHORTLIST = 30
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

    home, settings = stage.home, stage.settings.digest
    with lock(home, "digest"):
        snapshot = Snapshot.current(home) if current_folder(home) else None
        digest = open_digest(Digests(home), day)
        preprints = unsettled(Digests(home), digest, Preprints(home).all(), since)
        exclusions = Exclusions(snapshot, digest, settings.muted)
        excluded = {one.id: reason for one in preprints if (reason := exclusions.reason(one))}
        ranking = rank(stage, snapshot, [one for one in preprints if one.id not in excluded])
        shortlist = ranking.papers[: max(SHORTLIST, 2 * settings.max_results)]
        judgement = judge(stage, [one.preprint for one in shortlist], day)
        papers = _picked([_shortlisted(*placed, judgement) for placed in enumerate(shortlist, 1)], settings.max_results)
        for place, one in enumerate(ranking.papers[len(shortlist) :], len(shortlist) + 1):
            why = f"It ranked {place:,} of {len(ranking.papers):,} for your taste, too low for the shortlist."
            papers.append(replace(_candidate(one.preprint), rank=place, why=why))
        papers += [replace(_candidate(one), why=excluded[one.id]) for one in preprints if one.id in excluded]
        kept = picks_acted_on(home, digest, exclusions)
        papers = _with_kept_picks(papers, kept)
        earlier_judge = digest.judge if any(pick.score for pick in kept) else None
        digest.judge, digest.papers = judgement.model if judgement.verdicts else earlier_judge, papers
        digest.notices = ranking.notices + _judge_notices(judgement, len(shortlist))
        digest.coverage = _coverage(stage, papers)
        write_json(scores_file(home), digest)
        forget_failures(home, DIGEST)
    return ScoresReport(papers, ranking.embedded, judgement.calls, digest.notices)


def _candidate(preprint: Preprint) -> Candidate:
    return Candidate(
        id=preprint.id, title=preprint.title, doi=preprint.metadata.doi, server=preprint.server, url=preprint.url
    )


def _shortlisted(place: int, ranked: "Ranked", judgement: "Judgement") -> Candidate:
    metadata = ranked.preprint.metadata
    paper = replace(_candidate(ranked.preprint), rank=place, shortlisted=True, closest=ranked.closest)
    paper.authors, paper.abstract, paper.followed = metadata.authors, metadata.abstract, ranked.followed
    if verdict := judgement.verdicts.get(paper.id):
        paper.score, paper.track, paper.summary = verdict.score, verdict.track, verdict.summary
        paper.matters, paper.weak = verdict.why, verdict.weak
    return paper


def _picked(shortlist: list[Candidate], most: int) -> list[Candidate]:
    """Best first. A paper that the judge missed stays in, after the tiers, if the local ranking would pick it."""
    lowest = TIERS[-1][0]

    def merit(paper: Candidate) -> float:
        return paper.score or (lowest - 1e-6 if (paper.rank or 0) <= most else 0)

    ordered = sorted(shortlist, key=lambda paper: -merit(paper))
    for place, paper in enumerate(ordered):
        paper.picked = place < most and merit(paper) >= (lowest if paper.score else 1)
        if paper.picked:
            by = f"By {', '.join(paper.followed)}, whom you follow." * bool(paper.followed)
            near = f"Closest to {paper.closest.label} “{paper.closest.title}”." if paper.closest else ""
            paper.why = " ".join(filter(None, (paper.matters, by, near))) or "It is among the newest."
        elif paper.score and paper.score < lowest:
            paper.why = f"It was shortlisted, and the judge scored it {paper.score:g}. Picks start at {lowest}."
        else:
            standing = (
                f"The judge scored it {paper.score:g}" if paper.score else f"It ranked {paper.rank} for your taste"
            )
            paper.why = f"{standing}, and `digest.max_results` allows {counted(most, 'pick')}."
    return ordered


def _with_kept_picks(papers: list[Candidate], kept: list[Candidate]) -> list[Candidate]:
    """The kept picks stay as the reader saw them, even if that makes more than `digest.max_results`."""
    kept_by_id = {pick.id: pick for pick in kept}
    merged = {paper.id: paper for paper in papers} | kept_by_id
    picks = sorted((paper for paper in merged.values() if paper.picked), key=lambda pick: -(pick.score or 0))
    return picks + [paper for paper in merged.values() if not paper.picked]


def _judge_notices(judgement: "Judgement", shortlisted: int) -> list[str]:
    if not (missed := shortlisted - len(judgement.verdicts)):
        return []
    if judgement.model is None:
        return [f"No judge model is configured. {_LOCAL_ONLY}"]
    cause = judgement.problem or f"{judgement.model} gave no valid verdict."
    if not judgement.verdicts:
        return [f"The judge failed: {cause} {_LOCAL_ONLY}"]
    return [f"{missed} of {shortlisted} shortlisted papers were not judged: {cause}"]


def _coverage(stage: StageContext, papers: list[Candidate]) -> list[Coverage]:
    states, feeds, lines = Preprints(stage.home).states(), configured_feeds(stage.settings), []
    new, shortlisted, picked = (
        Counter(one.server for one in papers if flag is None or getattr(one, flag))
        for flag in (None, "shortlisted", "picked")
    )
    for server in distinct(one.server for one in feeds):
        own = [states[feed.name] for feed in feeds if feed.server == server and feed.name in states]
        fetched, remarks = {one for state in own for one in state.fetched}, [one.remark for one in own if one.remark]
        failed = any(state.failed for state in own)
        lines.append(Coverage(server, len(fetched), new[server], shortlisted[server], picked[server], remarks, failed))
    return lines
