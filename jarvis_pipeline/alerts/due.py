"""Which papers are to be checked again."""

import time

from jarvis_core.home.paths import Home
from jarvis_core.model.alerts import Alerts
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_core.settings.model import Settings
from jarvis_pipeline.alerts.answers import BIORXIV, Answers, Question, held_papers
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.rechecks import load_rechecks

RECHECK_SECONDS = 7 * 24 * 3600
FAILURE_PAUSE_SECONDS = 3600


def due_questions(home: Home, settings: Settings, *, before: float | None = None) -> list[Question]:
    """The questions about public papers that were last asked a week ago, or `before` a time. The oldest come first."""
    if not settings.sync.lookup_metadata:
        return []
    answers = Answers(home)
    cutoff = before or time.time() - RECHECK_SECONDS
    due: dict[str, list[Question]] = {}
    for paper in held_papers(home):
        for question in answers.questions(paper) if paper.visibility == "public" else ():
            asked_at = answers.asked_at(question)
            awaits_look_up = asked_at is None and question.service != BIORXIV and question in paper.questions
            if (asked_at or 0) < cutoff and (before or not awaits_look_up):
                due.setdefault(paper.doc_id, []).append(question)
    entries = Catalog(home).entries_among(list(due)) if due else []
    verdicts = Gate(home, settings).verdicts(entries) if entries else []
    public = [entry.doc_id for entry, verdict in zip(entries, verdicts, strict=True) if verdict == Verdict.PUBLIC]
    questions = dict.fromkeys(question for doc_id in public for question in due[doc_id])
    stumbles = answers.rechecks.stumbles
    return sorted(questions, key=lambda asked: max(answers.asked_at(asked) or 0, stumbles.get(asked.identifier, 0)))


def due_services(home: Home, settings: Settings) -> set[str]:
    """The services that a sync would ask. While none is due, this does not read the catalog."""
    oldest = Alerts(home).table().oldest_answer if settings.sync.lookup_metadata else None
    if oldest is None or time.time() - oldest < RECHECK_SECONDS:
        return set()
    return {question.service for question in due_questions(home, settings)}


def is_recheck_due(home: Home, settings: Settings) -> bool:
    """Whether an unattended sync has something to ask of a service that has not failed within the last hour."""
    services = due_services(home, settings)
    failures = load_rechecks(home).failures if services else {}
    resting = {service for service, failure in failures.items() if time.time() - failure.at < FAILURE_PAUSE_SECONDS}
    return bool(services - resting)
