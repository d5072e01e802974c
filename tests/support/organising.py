"""A small library with a paper that is held twice, and a record that has no PDF."""

from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.catalog.update import update_documents
from jarvis_pipeline.requests.apply import apply_requests
from jarvis_pipeline.store.catalog import Catalog
from jarvis_query import Library
from tests.support.pdfs import FILLER, highlight
from tests.support.privacy import follow

OTTERS = "Diet of the Eurasian Otter in Upland Streams"
MOSS = "Water Storage in Sphagnum Moss Cushions"
PEAT = "Carbon Accumulation in Northern Peat Bogs"
BIB = f"""
@article{{reed2020, title = {{{OTTERS}}}, author = {{Reed, Ann}}, year = 2020, journal = {{Mustelid Letters}},
  volume = 4, doi = {{10.1000/otter.4}}, keywords = {{mammals}}, file = {{journal.pdf}}}}
@article{{bog2019, title = {{{PEAT}}}, author = {{Bog, Pia}}, year = 2019, pmid = {{31234567}},
  abstract = {{Peat grows by a millimetre a year.}}}}
"""


def organised_library(shelf):
    """`journal.pdf` and `preprint.pdf` are one work under two DOIs, and each has a highlight."""
    journal = shelf.pdf("journal.pdf", [f"Otters eat mostly trout. {FILLER}"], title=OTTERS, byline="Ann Reed")
    preprint = shelf.pdf(
        "preprint.pdf",
        [f"Otters eat mostly frogs. {FILLER}"],
        title=OTTERS,
        byline="Ann Reed",
        front="doi:10.1000/pre.1",
    )
    highlight(journal, "mostly trout")
    highlight(preprint, "mostly frogs")
    shelf.pdf("moss.pdf", [f"Moss holds twenty times its weight. {FILLER}"], title=MOSS, byline="Max Stone")
    shelf.note("Plan.md", "---\nstatus: open\n---\nCount the spraints. #fieldwork")
    follow(shelf, "bibtex", shelf.note("refs.bib", BIB))
    return shelf


def named(shelf, name):
    return Library(shelf.home).find(name)


def done(shelf, *requests):
    """Apply the requests in one sync, and give the last one's message."""
    store = Requests(shelf.home)
    for request in requests:
        store.submit(request)
    shelf.quick()
    outcomes = [store.outcome(request) for request in requests]
    assert [outcome.message for outcome in outcomes if outcome.state != "done"] == []
    return outcomes[-1].message


def catalog_after(shelf, *requests):
    """The catalog's entries once the requests are applied. That stage alone takes a tenth of the time of a sync."""
    for request in requests:
        Requests(shelf.home).submit(request)
    apply_requests(shelf.stage())
    update_documents(shelf.stage(quick=True))
    return Catalog(shelf.home).entries()


def asked(action, target, **fields):
    return Request(action=action, target=target, origin="person", fields=fields)
