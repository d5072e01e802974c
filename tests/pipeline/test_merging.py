"""Listing duplicates, merging them, and parting them again."""

import random
import shutil
from dataclasses import replace

import pytest

from jarvis_core.model.digests import Digests
from jarvis_core.model.labels import label_request
from jarvis_core.model.marks import Marks
from jarvis_core.model.merges import merge_request, not_duplicates_request, unmerge_request
from jarvis_pipeline.store.catalog import Catalog
from jarvis_query import Library
from tests.support.api import client_of
from tests.support.marks import mark_in_app
from tests.support.organising import MOSS, OTTERS, asked, catalog_after, done, named, organised_library
from tests.support.pdfs import FILLER
from tests.support.privacy import follow


def highlights(shelf):
    return sorted((found.doc_id, found.text) for found in Library(shelf.home).highlights())


def keys_of(entry):
    return [entry.citation_key, *entry.aliases]


def pairs(shelf):
    return shelf.query("duplicates", "--json").json


@pytest.fixture
def twice(shelf):
    return organised_library(shelf)


def test_merging_keeps_everything_of_both_and_parting_gives_it_back(twice):
    journal, preprint = named(twice, "journal.pdf").doc_id, named(twice, "preprint.pdf").doc_id
    mark_in_app(twice, twice.folder / "preprint.pdf", "Otters eat")
    done(
        twice,
        label_request([journal], add=["diet"], status="reading"),
        label_request([preprint], add=["early"], status="read"),
        asked("set-meta", preprint, year=["2018"], abstract=["Spraints were sorted."]),
        asked("rate", preprint, rating=["down"]),
    )
    before, highlights_before = twice.documents(), highlights(twice)
    key = named(twice, preprint).citation_key
    (pair,) = pairs(twice)
    assert pair["doc_ids"] == [journal, preprint]
    assert pair["reason"] == "same title and same author, but another DOI and year"

    assert twice.pipeline("merge", "reed2020", "preprint.pdf").code == 0
    merged = named(twice, "reed2020")
    assert len(twice.documents()) == len(before) - 1
    assert {named(twice, name).doc_id for name in (preprint, key, "10.1000/pre.1", "preprint.pdf")} == {journal}
    assert Library(twice.home).papers_by_key([key])[key].doc_id == journal
    assert merged.doi == "10.1000/otter.4"
    assert merged.year == 2018
    assert merged.abstract == "Spraints were sorted."
    assert merged.tags == ["mammals", "diet", "early"]
    assert merged.read_status == "read"
    assert highlights(twice) == [(journal, "Otters eat"), (journal, "mostly frogs"), (journal, "mostly trout")]
    assert pairs(twice) == []
    with client_of(twice.home) as web:
        assert web.get(f"reader/{preprint}").json()["doc_id"] == journal
        assert len(web.get(f"documents/{preprint}/marks").json()["marks"]) == 1

    shutil.rmtree(twice.home.derived)
    done(twice, asked("rate", journal, rating=["up"]))
    assert twice.pipeline("unmerge", key).code == 0
    assert twice.documents() == before
    assert highlights(twice) == highlights_before
    assert {key: rating.up for key, rating in Digests(twice.home).ratings().items()} == {journal: True, preprint: False}


def test_any_order_of_merges_and_partings_loses_nothing_and_loosens_nothing(twice):
    rng, catalog = random.Random(6), Catalog(twice.home)
    twice.pdf("private/review.pdf", [f"Secret. {FILLER}"], title="A Referee Report")

    def records(entries):
        return [replace(entry, visibility="", private_because=None, warning=None) for entry in entries]

    before = catalog_after(twice)
    keys = {entry.doc_id: entry.citation_key for entry in before if entry.kind == "paper"}
    private = set()
    for _ in range(25):
        chosen = rng.sample(sorted(keys), 2)
        catalog_after(twice, merge_request(chosen) if rng.random() < 0.5 else unmerge_request(chosen[0]))
        holders = catalog.entries_by_id(list(keys))
        assert [key for doc_id, key in keys.items() if key not in keys_of(holders[doc_id])] == []
        private_now = {doc_id for doc_id, holder in holders.items() if holder.visibility == "private"}
        assert private_now >= private
        private = private_now
    assert len(private) > 1
    assert records(catalog_after(twice, *map(unmerge_request, keys))) == records(before)


def test_a_mark_goes_back_to_its_paper_though_the_pdf_has_changed_meanwhile(twice):
    journal, moss = named(twice, "journal.pdf").doc_id, named(twice, "moss.pdf").doc_id
    mark_in_app(twice, twice.folder / "moss.pdf", "Moss holds")
    catalog_after(twice, merge_request([journal, moss]))
    twice.pdf("moss.pdf", [f"Moss holds much. {FILLER}"], title=MOSS, byline="Max Stone")
    catalog_after(twice, unmerge_request(journal))
    assert Marks(twice.home).stored(journal) == []
    assert [mark.text for mark in Marks(twice.home).stored(moss)] == ["Moss holds"]


def test_one_part_is_taken_out_and_deleting_a_file_loses_no_id_key_or_tag(twice):
    journal, preprint, moss = (named(twice, f"{name}.pdf") for name in ("journal", "preprint", "moss"))
    mistake = asked("set-meta", journal.doc_id, year=["1999"])
    done(
        twice,
        label_request([preprint.doc_id], add=["early"]),
        mistake,
        merge_request([preprint.doc_id, journal.doc_id]),
    )
    repeated = [merge_request([journal.doc_id, moss.doc_id]) for _ in range(2)]
    done(twice, *repeated, asked("set-meta", preprint.doc_id, year=[]))
    assert named(twice, "reed2020").year == 2020
    assert [part.key for part in named(twice, "reed2020").merged] == [journal.doc_id, moss.doc_id]
    (twice.folder / "preprint.pdf").unlink()
    done(twice, unmerge_request(moss.doc_id))
    assert named(twice, "moss.pdf") == moss
    assert named(twice, preprint.doc_id).doc_id == journal.doc_id
    assert named(twice, preprint.citation_key).tags == ["mammals", "early"]


def test_a_merged_document_is_removed_whole_and_comes_back_whole(twice):
    journal, preprint = named(twice, "journal.pdf").doc_id, named(twice, "preprint.pdf").doc_id
    removed = catalog_after(twice, merge_request([journal, preprint]), asked("remove", journal))
    assert OTTERS not in [entry.title for entry in removed]
    catalog_after(twice, asked("add", str(twice.folder / "preprint.pdf")))
    assert [entry.title for entry in catalog_after(twice, unmerge_request(journal))].count(OTTERS) == 2


def test_a_pair_is_taken_off_the_list_and_put_back_and_a_note_is_not_merged(twice):
    (pair,) = pairs(twice)
    assert twice.query("duplicates", "--tag", "fieldwork", "--json").json == []
    assert twice.pipeline("not-duplicates", *pair["doc_ids"]).code == 0
    assert pairs(twice) == []
    assert "That is one document" in twice.pipeline("merge", "reed2020", "journal.pdf").err
    refused = twice.request("merge", pair["doc_ids"][0], others=[named(twice, "Plan").doc_id])
    assert "is a note" in refused.message
    done(twice, not_duplicates_request(pair["doc_ids"][::-1], undo=True))
    assert pairs(twice) == [pair]


ALIKE = """
@article{a1, title = {Tidal Mixing in Shallow Estuaries: A Field Study}, author = {Müller, Jan}, year = 2011}
@article{a2, title = {Tidal mixing in shallow estuaries}, author = {J. Muller and A. Roe}, year = 2011}
@article{b1, title = {Modelling the Behaviour of Foraging Bees}, author = {Lee, Kim}, year = 2015}
@misc{b2, title = {BeeSim: Modelling the Behaviour of Foraging Bees}, author = {Lee, Kim}, year = 2014}
@article{c1, title = {Colour Vision of the Common Octopus}, author = {Ink, Ida}, year = 2001}
@article{c2, title = {Color Vision of Common Octopus}, author = {Ink, I.}, year = 2001}
@article{d1, title = {Eels}, pmid = {77}}
@article{d2, title = {Eels}, pmid = {77}, year = 1999}
@article{e1, title = {Effects of Drought on the Growth of Wheat}, author = {Rye, Al}, year = 2005}
@article{e2, title = {Effects of Drought on the Growth of Maize}, author = {Rye, Al}, year = 2005}
@article{e3, title = {Erratum: Effects of Drought on the Growth of Wheat}, author = {Rye, Al}, year = 2005}
@article{f1, title = {The Challenges of Wearable Computing: Part 1}, author = {Star, T.}, year = 2001}
@article{f2, title = {The Challenges of Wearable Computing: Part 2}, author = {Star, T.}, year = 2001}
@article{g1, title = {A Survey of Augmented Reality Displays}, author = {Azu, Ron}, year = 1997}
@article{g2, title = {A Survey of Augmented Reality Displays}, author = {Bill, Mark}, year = 1997}
@incollection{h1, title = {Ferns}, author = {Frond, F.}, year = 1990, doi = {10.1000/book}}
@incollection{h2, title = {Liverworts}, author = {Frond, F.}, year = 1990, doi = {10.1000/book}}
@article{i1, title = {The State of the National Bird Population}, author = {Wren, J.}, volume = 1, pages = {1--9}}
@article{i2, title = {The State of the National Bird Population}, author = {Wren, J.}, volume = 2, pages = {5--8}}
"""


def test_spellings_of_one_work_are_listed_and_works_that_only_look_alike_are_not(shelf):
    follow(shelf, "bibtex", shelf.note("refs.bib", ALIKE))
    reasons = {" ".join(sorted(paper["citation_key"] for paper in p["documents"])): p["reason"] for p in pairs(shelf)}
    assert reasons == {
        "a1 a2": "similar title and same author",
        "b1 b2": "similar title and same author, but another year",
        "c1 c2": "similar title and same author",
        "d1 d2": "same PMID",
    }
