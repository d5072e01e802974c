import datetime
import shutil
from unittest import mock

from jarvis_pipeline.catalog import note_ids, paper_ids
from tests.support.pdfs import FILLER

LONG_AGO = "2020-05-01T09:00:00+00:00"


def test_a_document_keeps_its_date_added_through_an_edit_a_move_and_a_rebuild(shelf):
    paper = shelf.pdf("dough.pdf", [FILLER], title="Temperature and Dough")
    shelf.note("Flour.md", "Rye flour absorbs more water than wheat flour does, and its dough is sticky.")
    with (
        mock.patch.object(paper_ids, "now_in_utc", lambda: LONG_AGO),
        mock.patch.object(note_ids, "now_in_utc", lambda: LONG_AGO),
    ):
        shelf.quick()
    began = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    paper.rename(paper.with_name("moved.pdf"))
    shelf.note("Flour.md", "Rye flour absorbs more water than wheat flour does, and its dough is sticky. Very.")
    shelf.note("Ovens.md", "A stone oven holds 250 degrees.")
    shutil.rmtree(shelf.home.derived)
    shelf.home.create()
    shelf.quick()
    added = {document.title: document.added for document in shelf.documents()}
    assert added["Temperature and Dough"] == LONG_AGO
    assert added["Flour"] == LONG_AGO
    assert datetime.datetime.fromisoformat(added["Ovens"]) >= began
