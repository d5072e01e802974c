"""Retractions, corrections, new versions and publication, from the services to the person."""

import json
import shutil
import threading
import time
from unittest import mock

import dagster as dg

from jarvis_core.model.alerts import Alerts
from jarvis_core.model.requests import Request, Requests
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.alerts import due, recheck
from jarvis_pipeline.alerts.for_digest import alerts_since
from jarvis_pipeline.defs.sync.sensors import rechecks_due
from jarvis_pipeline.fetch.services.crossref import work_metadata
from tests.support.api import client_of
from tests.support.paper_news import notice

LICHENS = "Lichens as Clocks in Old Churchyards"
DOUGH = "Temperature and the Rising of Dough"
OTTERS = "Otters Avoid Weirs in Winter"
PREPRINT = "10.1101/2024.01.05.570001"


def listed(shelf, *options):
    return [(alert["kind"], alert["title"]) for alert in shelf.query("alerts", "--json", *options).json]


def bibliography(shelf, *entries):
    """Records without PDFs, which a sync need not convert. Each entry is a title and its further fields."""
    text = "".join(f"@article{{k{n}, title = {{{title}}}, {fields}}}\n" for n, (title, fields) in enumerate(entries))
    path = shelf.folder.parent / "library.bib"
    path.write_text(text)
    shelf.request("add-source", path, kind=["bibtex"])


def sensor_decision(shelf):
    with shelf.runner():
        return rechecks_due(dg.build_sensor_context(instance=shelf.instance))


def a_week_later():
    return mock.patch.object(due, "RECHECK_SECONDS", 0)


def test_what_add_learns_is_an_alert_at_once_and_a_dismissal_hides_no_retraction(shelf, publishers):
    notices = [notice("retraction", "10.1234/r"), notice("retraction", "10.1234/r", "retraction-watch")]
    publishers.register("10.1234/lichen", LICHENS, notice("correction", "10.1234/c"), *notices)
    shelf.request("add", "10.1234/lichen")
    retraction, correction = shelf.query("alerts", "--json").json
    assert [path for path in publishers.asked if path.startswith("/works/10.")] == ["/works/10.1234/lichen"]
    assert retraction["message"] == "It was retracted (2026-03-02). See 10.1234/r."
    assert retraction["doc_id"] == shelf.document().doc_id
    assert correction["kind"] == "corrected"
    assert "is off" in shelf.query("alerts").err
    assert alerts_since(shelf.stage(), retraction["at"]) == []
    assert shelf.pipeline("dismiss", "0000").code == 2
    with client_of(shelf.home) as web:
        web.post("alerts/dismiss", json={"ids": [retraction["id"]]})
        assert web.get("alerts/count").json() == {"count": 1}
        assert web.post("alerts/check").status_code == 400
    shutil.rmtree(shelf.home.derived)
    shelf.quick()
    assert [alert.kind for alert in alerts_since(shelf.stage(), None)] == ["corrected"]
    assert shelf.query("alerts", "--json", "--all").json[0] == retraction | {"dismissed": True}
    assert shelf.document().retracted


def test_a_weekly_check_finds_what_has_happened_since_and_check_warns_of_it(shelf, publishers):
    publishers.register("10.1234/lichen", LICHENS)
    publishers.register("10.1234/wrong", "Another Work", notice("retraction", "10.1234/r2"))
    publishers.post_on_arxiv("2401.00001", 1, DOUGH)
    publishers.post_on_biorxiv(PREPRINT, OTTERS, "2024-01-06", server="medrxiv")
    entries = [(LICHENS, "doi = {10.1234/lichen}"), ("Mistyped", "doi = {10.1234/wrong}"), ("Unnumbered", "year = 1")]
    arxiv = "eprint = {2401.00001v1}, archiveprefix = {arXiv}"
    bibliography(shelf, *entries, (DOUGH, arxiv), (OTTERS, f"doi = {{{PREPRINT}}}"))
    shelf.set("lookup_metadata", "true")
    shelf.slice()
    assert listed(shelf) == []
    assert "3 papers last checked on" in shelf.query("alerts").err
    assert "Left out: 2 without a DOI" in shelf.query("alerts").err
    assert not due.is_recheck_due(shelf.home, load_settings(shelf.home))

    publishers.register("10.1234/lichen", f"RETRACTED: {LICHENS}", notice("retraction", "10.1234/r"))
    publishers.post_on_arxiv("2401.00001", 2, "Warm Dough", doi="10.1234/dough")
    publishers.register("10.1234/dough", "Dough, Reviewed", notice("erratum", "10.1234/e"))
    publishers.post_on_biorxiv(PREPRINT, OTTERS, "2099-01-01", server="medrxiv", published="10.1234/otters")
    with mock.patch.object(time, "time", lambda now=time.time: now() + due.RECHECK_SECONDS), shelf.runner() as runner:
        runner.drain(shelf.manifest)
    assert sorted(listed(shelf)) == [
        ("corrected", DOUGH),
        ("new version", OTTERS),
        ("new version", DOUGH),
        ("published", OTTERS),
        ("published", DOUGH),
        ("retracted", LICHENS),
    ]
    draft = shelf.folder.parent / "draft.md"
    draft.write_text("Lichens grow slowly [@k0].")
    assert shelf.query("check", draft, "--json").json[0]["flags"][0]["kind"] == "retracted"
    with client_of(shelf.home) as web:
        assert web.get("keys?q=Lichens").text.count('"retracted":true') == 1


def test_no_service_hears_of_a_private_paper(shelf, publishers):
    publishers.register("10.1234/lichen", LICHENS)
    hidden = ["doi = {10.1234/zq1}", "eprint = {2401.09991}, archiveprefix = {arXiv}", "doi = {10.1101/999111}"]
    entries = [
        (f"Secret {word}", f"{fields}, keywords = {{private}}") for word, fields in zip("ABC", hidden, strict=True)
    ]
    bibliography(shelf, (LICHENS, "doi = {10.1234/lichen}"), ("Flagged", "doi = {10.1101/999222}"), *entries)
    by_title = {document.title: document.doc_id for document in shelf.documents()}
    assert "private" in shelf.request("fetch-latest", by_title["Secret B"]).message
    shelf.set("lookup_metadata", "true")
    flag = Request(action="set-meta", target=by_title["Flagged"], origin="person", fields={"private": ["true"]})
    Requests(shelf.home).submit(flag)
    with shelf.runner() as runner:
        runner.slice("recheck")
    assert publishers.asked == ["/works/10.1234/lichen"]
    assert Alerts(shelf.home).table().coverage.private == 3


def test_a_failing_or_silent_service_holds_up_nothing_and_is_asked_again(shelf, publishers, monkeypatch):
    for number in (1, 2, 3):
        publishers.post_on_arxiv(f"2401.0000{number}", 1, f"Dough {number}")
    publishers.register("10.1234/lichen", LICHENS, notice("expression_of_concern", "10.1234/c"))
    publishers.post_on_biorxiv(PREPRINT, OTTERS, "2024-01-06")
    papers = [(f"Dough {n}", f"eprint = {{2401.0000{n}v1}}, archiveprefix = {{arXiv}}") for n in (1, 2, 3)]
    bibliography(shelf, *papers, (LICHENS, "doi = {10.1234/lichen}"), (OTTERS, f"doi = {{{PREPRINT}}}"))
    shelf.set("lookup_metadata", "true")
    shelf.slice()

    publishers.post_on_arxiv("2401.00002", 2, "Dough 2")
    publishers.faults = {"/works/": 503, "/details/": (silence := threading.Event())}
    publishers.asked.clear()
    with a_week_later(), mock.patch.object(recheck, "BUDGET_SECONDS", 1):
        shelf.slice()
    silence.set()
    assert listed(shelf) == [("new version", "Dough 2"), ("concern", LICHENS)]
    assert "id_list=2401.00001,2401.00002,2401.00003" in " ".join(publishers.asked)
    assert "Crossref will be tried again later: the server answered 503" in shelf.query("alerts").err
    assert "bioRxiv will be tried again later: it did not answer in time" in shelf.query("alerts").err

    publishers.faults = {}
    del publishers.works["10.1234/lichen"]
    shelf.session.failures.clear()
    with shelf.runner() as runner:
        runner.slice("recheck")
    assert "tried again" not in shelf.query("alerts").err
    assert ("concern", LICHENS) in listed(shelf)


def test_a_record_that_always_fails_does_not_keep_the_others_from_being_checked(shelf, publishers):
    publishers.post_on_biorxiv(PREPRINT, OTTERS, "2024-01-06", type="withdrawn")
    bibliography(shelf, ("Broken", "doi = {10.1101/111111}"), (OTTERS, f"doi = {{{PREPRINT}}}"))
    shelf.set("lookup_metadata", "true")
    publishers.faults = {"/details/biorxiv/10.1101/111111": 500}
    assert isinstance(sensor_decision(shelf), dg.RunRequest)
    for _ in range(2):
        shelf.session.failures.clear()
        recheck.recheck_papers(shelf.stage())
    shelf.quick()
    assert listed(shelf) == [("retracted", OTTERS)]
    assert isinstance(sensor_decision(shelf), dg.SkipReason)


def test_a_recorded_reply_of_crossref_names_the_published_paper(corpus):
    work = json.loads((corpus / "feeds" / "crossref" / "work-preprint-published.json").read_text())["message"]
    assert work_metadata(work, work["DOI"]).published_doi == "10.1016/j.xgen.2025.100814"


def test_a_garbled_record_holds_up_no_other_and_fails_the_command(shelf, publishers):
    bibliography(shelf, (DOUGH, "doi = {10.1234/dough}"), (LICHENS, "doi = {10.1234/lichen}"))
    publishers.register("10.1234/lichen", LICHENS, notice("retraction", "10.1234/r"))
    publishers.faults = {"/works/10.1234/dough": 200}
    shelf.set("lookup_metadata", "true")
    result = shelf.pipeline("recheck")
    assert result.code == 1
    assert "could not be read" in result.err
    assert listed(shelf) == [("retracted", LICHENS)]
