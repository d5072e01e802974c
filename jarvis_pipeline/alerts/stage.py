"""The `alerts` stage: work out the alerts from what is stored. It asks no service."""

from datetime import UTC, datetime

from jarvis_core.home.files import stamp_of
from jarvis_core.model.alerts import HIGHLIGHT_CHANGED, KINDS, Alert, Alerts, AlertTable
from jarvis_core.model.documents import Pair
from jarvis_core.model.sources import choices_file
from jarvis_pipeline.alerts.answers import Answers, HeldPaper, held_papers
from jarvis_pipeline.alerts.coverage import coverage_of, oldest_answer
from jarvis_pipeline.alerts.highlights import affected_documents, changed_highlights
from jarvis_pipeline.alerts.news import News, new_versions, notices, publication
from jarvis_pipeline.context import StageContext, StageReport
from jarvis_pipeline.store.keys import key_of, signature_of
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.rechecks import rechecks_file

VERSION = 1
_PAPERS = "SELECT sum(hash(entry)) FROM (SELECT * EXCLUDE (stamps) FROM catalog WHERE kind = 'paper') entry"


def raise_alerts(stage: StageContext) -> StageReport:
    store = Alerts(stage.home)
    plan = Plan.current(stage)
    before = store.table()
    basis = _basis(stage, plan)
    if basis == before.basis:
        return StageReport(done=0)
    papers = held_papers(stage.home)
    answers = Answers(stage.home)
    highlights = changed_highlights(stage, plan, _known_highlights(before))
    held = _held_identifiers(papers)
    news = []
    for paper in papers:
        found = [*notices(paper, answers, held), *publication(paper, answers, held)]
        found += [*new_versions(stage, paper, answers), *highlights.get(paper.doc_id, ())]
        news += [(paper, item) for item in found]
    alerts = _as_alerts(stage, news)
    table = AlertTable(
        basis=basis,
        version=signature_of(alerts),
        alerts=alerts,
        coverage=coverage_of(papers, answers),
        oldest_answer=oldest_answer(papers, answers),
    )
    store.save_table(table)
    return StageReport(done=len({alert.id for alert in alerts} - {alert.id for alert in before.alerts}))


def _basis(stage: StageContext, plan: Plan) -> str:
    paths = (stage.home.user / "lookups.json", rechecks_file(stage.home), choices_file(stage.home))
    stamps = [stamp_of(path.stat()) for path in paths if path.exists()]
    return signature_of(VERSION, plan.rows(_PAPERS), affected_documents(plan), stamps)


def _held_identifiers(papers: list[HeldPaper]) -> set[str]:
    """Those of the public papers, so that no alert tells of a private one. A DOI that arXiv gave is not held."""
    own = [paper for paper in papers if paper.visibility == "public" and Pair("doi", "arxiv") not in paper.origins]
    return {identifier for paper in own for identifier in paper.identifiers}


def _known_highlights(table: AlertTable) -> dict[str, News]:
    return {
        alert.subject: News(kind=alert.kind, subject=alert.subject, message=alert.message, page=alert.page)
        for alert in table.alerts
        if alert.kind == HIGHLIGHT_CHANGED
    }


def _as_alerts(stage: StageContext, news: list[tuple[HeldPaper, News]]) -> list[Alert]:
    """An alert keeps the id and the time that it first had, also under a former id of its paper."""
    store = Alerts(stage.home)
    raised = store.raised()
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    alerts = []
    for paper, item in news:
        ids = [key_of(doc_id, item.kind, item.subject)[:8] for doc_id in (paper.doc_id, *paper.former_ids)]
        alert_id = next((known for known in ids if known in raised), ids[0])
        at = raised.get(alert_id, now)
        alerts.append(
            Alert(id=alert_id, at=at, doc_id=paper.doc_id, title=paper.title, visibility=paper.visibility, **vars(item))
        )
    if any(alert.id not in raised for alert in alerts):
        store.save_raised(raised | {alert.id: alert.at for alert in alerts})
    alerts.sort(key=lambda alert: KINDS.index(alert.kind))
    return sorted(alerts, key=lambda alert: alert.at, reverse=True)
