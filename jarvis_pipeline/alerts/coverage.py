"""How much of the library has been checked, so that having no alerts claims no more than is known."""

from datetime import UTC, datetime

from jarvis_core.model.alerts import Coverage
from jarvis_pipeline.alerts.answers import Answers, HeldPaper


def coverage_of(papers: list[HeldPaper], answers: Answers) -> Coverage:
    public = [paper for paper in papers if paper.visibility == "public"]
    waiting = unidentified = 0
    times: list[float] = []
    for paper in public:
        asked = [answers.asked_at(question) for question in paper.questions]
        if None in asked:
            waiting += 1
        elif any(answers.records(paper, question) for question in paper.questions):
            times.append(min(filter(None, asked), default=0))
        else:
            unidentified += 1
    return Coverage(
        checked=len(times),
        waiting=waiting,
        private=len(papers) - len(public),
        unidentified=unidentified,
        earliest=_iso(min(times)) if times else None,
        latest=_iso(max(times)) if times else None,
        problems=_problems(public, answers),
    )


def _problems(papers: list[HeldPaper], answers: Answers) -> list[str]:
    """A failure stands while some paper has not been answered for since, and while that paper is in the library."""
    failures = answers.rechecks.failures
    questions = [question for paper in papers for question in answers.questions(paper)] if failures else []
    return [
        failure.reason
        for service, failure in failures.items()
        if any(question.service == service and (answers.asked_at(question) or 0) < failure.at for question in questions)
    ]


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")


def oldest_answer(papers: list[HeldPaper], answers: Answers) -> float | None:
    questions = [question for paper in papers if paper.visibility == "public" for question in answers.questions(paper)]
    return min((answers.asked_at(question) or 0 for question in questions), default=None)
