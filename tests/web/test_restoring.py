"""The documented backup, `config.toml` and `user/`, restored at another path."""

import shutil
from pathlib import Path

import pytest

from jarvis_core.llm.ledger import Ledger
from jarvis_core.model.digests import Digests
from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_query.chat.store import Conversations
from jarvis_web.drafts.store import Drafts
from jarvis_web.workspace import WEB_TOOLS
from tests.support.pdfs import FILLER, write_pdf
from tests.support.providers import SPECS, call
from tests.support.shelf import Shelf


@pytest.fixture
def upload(shelf, web, tmp_path):
    pdf = write_pdf(tmp_path / "radium.pdf", [f"Radium glows in the dark. {FILLER}"], title="On Glowing Radium")
    web.put("uploads", params={"name": "radium.pdf"}, content=pdf.read_bytes()).raise_for_status()
    shelf.quick()
    return shelf.document()


def restored(shelf, tmp_path):
    """The old home is gone afterwards, and the person's folder is where it was."""
    new = Shelf(tmp_path / "new “machine”", shelf.session, shelf.folder)
    shutil.rmtree(new.home.root)
    shutil.copytree(shelf.home.user, new.home.user)
    shutil.copy(shelf.home.config, new.home.config)
    shutil.rmtree(shelf.home.root)
    new.quick()
    return new


def faults(shelf):
    return [line for line in shelf.pipeline("doctor").out.splitlines() if "radium.pdf" in line]


def test_an_upload_keeps_its_id_and_its_edit(shelf, upload, tmp_path):
    shelf.request("set-meta", upload.doc_id, year=["1898"])
    new = restored(shelf, tmp_path)
    assert [document.doc_id for document in new.documents()] == [upload.doc_id]
    assert new.document().year == 1898
    assert Path(new.document().source).is_relative_to(new.home.user)
    assert faults(new) == []


def test_a_digest_stays_in_the_library_and_is_revised_in_its_new_place(shelf, feeds, tmp_path):
    shelf.set("arxiv_categories", "cs.LG")
    feeds.post("Lichens on gravestones")
    shelf.digest(feeds.today)
    digest = shelf.document()
    new = restored(shelf, tmp_path)
    assert [document.doc_id for document in new.documents()] == [digest.doc_id]
    assert Digests(new.home).latest().path == new.document().source
    assert new.digest(feeds.today).path == new.document().source


def test_a_conversation_a_draft_and_the_ledger_name_an_upload_in_its_new_place(shelf, upload, providers, tmp_path):
    Drafts(shelf.home).create("Essay", "main.md", "First.\n")
    providers.expect(call("read_document", document="Radium"), call("propose_edit", draft="Essay", new="Second.\n"))
    providers.expect("Radium glows in the dark [P1].")
    Assistant(Library(shelf.home), WEB_TOOLS).answer(Conversation(model=SPECS[2]), "Does it glow?", Watcher())

    new = restored(shelf, tmp_path)
    (path,) = new.home.user.glob("uploads/*/radium.pdf")
    conversation = Conversations(new.home).find("last")
    (citation,) = conversation.turns[0].citations
    (draft,) = Drafts(new.home).all()
    assert citation.source == str(path)
    assert citation.link == f"{path.as_uri()}#page=1"
    assert str(path) in [source.source for source in draft.metadata.sources]
    assert str(path) in [sent.source for made in Ledger(new.home).calls() for sent in made.documents]

    providers.expect("Yes [P1].")
    assert "Yes [P1]." in new.query("chat", "--resume", "last", typed="Really?\n").out


def test_doctor_names_an_upload_that_the_backup_lacks_until_it_is_forgotten(shelf, upload, tmp_path):
    shutil.rmtree(shelf.home.user / "uploads")
    new = restored(shelf, tmp_path)
    path = new.home.user / Path(upload.source).relative_to(shelf.home.user)
    assert len(faults(new)) == 1
    assert f"{path} is missing" in faults(new)[0]
    assert new.pipeline("sources", "forget", path).code == 0
    assert faults(new) == []


def test_doctor_names_an_upload_whose_folder_was_deleted_after_a_sync(shelf, upload):
    shutil.rmtree(shelf.home.user / "uploads")
    assert f"{upload.source} is missing" in shelf.pipeline("doctor").out
