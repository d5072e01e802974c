"""The `rechecks` stage: ask the services again about the papers that are due, if the user has opted in."""

import time
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from jarvis_core.home.files import stamp_of
from jarvis_core.home.locks import lock, try_lock
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_pipeline.alerts.answers import Question
from jarvis_pipeline.alerts.due import due_questions
from jarvis_pipeline.context import StageContext, StageReport
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.rechecks import Recheck, ServiceFailure, load_rechecks, rechecks_file, save_rechecks
from jarvis_pipeline.store.table_summary import TableSummary

if TYPE_CHECKING:
    from jarvis_pipeline.alerts.inquiry import Inquiry

BUDGET_SECONDS = 10.0
POSTPONED = "Checks at"
"""How the reason for a service's failure begins."""
_GRACE_SECONDS = 2.0


def recheck_papers(stage: StageContext) -> StageReport:
    """In a sync, check for `BUDGET_SECONDS` what has not been checked for a week. In any other run, check all."""
    if stage.quick or not stage.settings.sync.lookup_metadata:
        return StageReport(done=0)
    if stage.until_done:
        with lock(stage.home, "rechecks"):
            return _recheck(stage, before=time.time())
    with try_lock(stage.home, "rechecks") as is_free:
        return _recheck(stage, before=None) if is_free else StageReport(done=0)


def recheck_contents(stage: StageContext) -> TableSummary:
    """The count and the hash are kept for the session, since every slice asks for them."""
    path = rechecks_file(stage.home)
    return _contents(stage.home, stamp_of(path.stat()) if path.exists() else "")


@lru_cache(maxsize=1)
def _contents(home: Home, stamp: str) -> TableSummary:
    answers = load_rechecks(home).answers
    return TableSummary(Recheck, len(answers), signature_of(answers))


def _recheck(stage: StageContext, before: float | None) -> StageReport:
    """Each round asks the gate again, and takes up the journal versions that the last one has learned of."""
    end = time.monotonic() + BUDGET_SECONDS
    done = 0
    while True:
        due = due_questions(stage.home, stage.settings, before=before)
        askable = [question for question in due if question.service not in stage.session.failures]
        _note_failed_look_ups(stage, {question.service for question in due})
        if not askable or (done and not stage.until_done and time.monotonic() > end):
            return StageReport(done=done, waiting=len(due))
        answered = _ask(stage, askable, time.monotonic() + BUDGET_SECONDS if stage.until_done else end)
        done += answered
        stage.session.progress("rechecks", answered, len(askable) - answered)
        if not answered:
            return StageReport(done=done, waiting=len(due))


def _note_failed_look_ups(stage: StageContext, services: set[str]) -> None:
    """Store the failures that the look-ups have met in this session, so that the sensor lets those services rest."""
    reasons = {service: stage.session.failures.get(service, POSTPONED) for service in services}
    failed = {service: reason for service, reason in reasons.items() if not reason.startswith(POSTPONED)}
    if failed:
        rechecks = load_rechecks(stage.home)
        rechecks.failures |= {service: ServiceFailure(time.time(), reason) for service, reason in failed.items()}
        save_rechecks(stage.home, rechecks)


def _ask(stage: StageContext, questions: list[Question], deadline: float) -> int:
    """Ask the services side by side, and store what they have said by the deadline. Returns the number of answers."""
    from jarvis_pipeline.alerts.inquiry import Inquiry

    inquiries = []
    for service in distinct(question.service for question in questions):
        identifiers = [question.identifier for question in questions if question.service == service]
        inquiries.append(Inquiry(stage, service, identifiers, deadline))
    for inquiry in inquiries:
        inquiry.start()
    had_whole_budget = deadline - time.monotonic() > BUDGET_SECONDS / 2
    for inquiry in inquiries:
        inquiry.join(None if stage.until_done else max(deadline + _GRACE_SECONDS - time.monotonic(), 0))
    return _store(stage, inquiries, blames_silence=had_whole_budget)


def _store(stage: StageContext, inquiries: "list[Inquiry]", *, blames_silence: bool) -> int:
    rechecks = load_rechecks(stage.home)
    known = {Question(answer.service, answer.identifier): answer for answer in rechecks.answers}
    count = 0
    for inquiry in inquiries:
        answers = list(inquiry.answers)
        for answer in answers:
            question = Question(answer.service, answer.identifier)
            known[question] = _merged(known.get(question), answer)
            rechecks.stumbles.pop(answer.identifier, None)
        count += len(answers)
        rechecks.stumbles |= dict.fromkeys([*inquiry.garbled, *inquiry.under_way], time.time())
        if inquiry.error or (blames_silence and not answers):
            cause = inquiry.error or "it did not answer in time."
            reason = f"{POSTPONED} {inquiry.service} will be tried again later: {cause}"
            rechecks.failures[inquiry.service] = ServiceFailure(time.time(), reason)
            stage.session.failures[inquiry.service] = reason
        elif answers:
            rechecks.failures.pop(inquiry.service, None)
    save_rechecks(stage.home, replace(rechecks, answers=list(known.values())))
    return count


def _merged(old: Recheck | None, new: Recheck) -> Recheck:
    """A reply that lacks the paper, or one of its notices, takes back nothing that was known."""
    if not (old and old.metadata):
        return new
    if not new.metadata:
        return replace(new, metadata=old.metadata)
    updates = distinct([*old.metadata.updates, *new.metadata.updates])
    published_doi = new.metadata.published_doi or old.metadata.published_doi
    return replace(new, metadata=replace(new.metadata, updates=updates, published_doi=published_doi))
