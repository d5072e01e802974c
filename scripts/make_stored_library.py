"""Make the stored library of the present format, which every later release must open. Run it once per format."""

import os
import shutil
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from fastapi.testclient import TestClient

from jarvis_core.home.locks import lock
from jarvis_core.home.migrations import USER_FORMAT
from jarvis_core.llm.prompts.files import Prompts
from jarvis_core.model.labels import LABEL
from jarvis_core.model.literature_notes import notes_request
from jarvis_core.model.merges import merge_request
from jarvis_pipeline.context import Session
from jarvis_pipeline.fetch.feeds.stage import fetch_feeds
from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_web.app import create_app
from jarvis_web.drafts.store import Drafts
from jarvis_web.workspace import WEB_TOOLS, Workspace
from tests.support.feeds import verdicts
from tests.support.literature import Literature, services_at
from tests.support.literature_notes import append
from tests.support.marks import mark_in_app
from tests.support.organising import asked, done
from tests.support.paper_news import notice
from tests.support.pdfs import FILLER, write_pdf
from tests.support.providers import SPECS, Providers, call
from tests.support.shelf import Shelf
from tests.support.works import rss

PROJECT = Path(__file__).parent.parent
ROOT = Path("/tmp/jarvis-stored")


def add_format_1(shelf, providers, feeds):
    """Add the samples, with summaries, edits, a digest, a rating, a prompt, a draft and two conversations."""
    shutil.copytree(PROJECT / "data" / "sample", shelf.folder, dirs_exist_ok=True)
    shelf.set("provider", SPECS[2])
    shelf.set("arxiv_categories", "cs.LG")
    shelf.set("summaries", "true")
    providers.expect("A summary.", "A summary.")
    shelf.sync()
    shelf.set("summaries", "false")
    ids = {document.title: document.doc_id for document in shelf.documents()}
    shelf.request("set-meta", ids["Dating Stone Surfaces by the Growth of Lichens"], year=["1999"])
    shelf.request("remove", ids["Temperature and Time in Sourdough Fermentation"])
    pick = feeds.post("Lichens on gravestones")
    providers.expect(verdicts({pick: 8}))
    shelf.digest(feeds.today)
    shelf.request("rate", pick, rating=["up"])
    Prompts(shelf.home).write("system", "Be brief.")
    draft = Drafts(shelf.home).create("Essay", "main.md", "First.\n")
    draft.save("main.md", "Second.\n", draft.read("main.md").hash)
    providers.expect(
        call("read_document", document="Dating Stone"), call("propose_edit", draft="Essay", new="Third.\n")
    )
    providers.expect("They live for centuries [P2].", call("read_note", note="Plans"), "Read.")
    for spec, question in ((SPECS[2], "How long do lichens live?"), (SPECS[0], "What are my plans?")):
        Assistant(Library(shelf.home), WEB_TOOLS).answer(Conversation(model=spec), question, Watcher())


def add_format_2(shelf):
    """Add privacy that is only remembered, a flag, a private upload with a highlight, and a renamed note's edit."""
    diary = shelf.note("vault/Diary.md", "---\nprivate: true\n---\nThe interview in Bergen went badly.")
    moraine = shelf.note("vault/Moraine.md", "The boulders above the lake lie in three ridges.")
    shelf.note("vault/Salary.md", "The offer is for three years, with a review after one.")
    shelf.quick()
    ids = {document.title: document.doc_id for document in shelf.documents()}
    shelf.request("set-meta", ids["Salary"], private=["true"])
    shelf.request("set-meta", ids["Moraine"], title=["Three ridges"])
    moraine.rename(moraine.with_name("Ridges.md"))
    diary.write_text("Nothing is left of what this page once said.")
    upload_privately(shelf, "Referee Report on Glowing Radium")
    shelf.quick()
    (report,) = (shelf.home.user / "uploads").glob("*/report.pdf")
    mark_in_app(shelf, report, "three separate days", comment="Too few.")
    shelf.sync()


def add_literature(shelf, literature):
    """Add tags, a read status, a merge, a literature note, a dismissed retraction, and what the later feeds keep."""
    for name, food in (("otters.pdf", "trout"), ("otters-preprint.pdf", "frogs")):
        shelf.pdf(name, [f"Otters eat mostly {food}. {FILLER}"], title=f"Otters and Their Diet of {food.title()}")
    retracted = literature.publish("Weirs and Fish", more={"updated-by": [notice("retraction", "10.5555/notice")]})
    shelf.set("notes.output_dir", shelf.folder / "vault" / "Papers")
    shelf.request("add", retracted.doi)
    kept, other = (Library(shelf.home).find(name).doc_id for name in ("otters.pdf", "otters-preprint.pdf"))
    done(shelf, merge_request([kept, other]), asked(LABEL, kept, add=["rivers"], status=["read"]))
    done(shelf, notes_request([kept]))
    (note,) = (shelf.folder / "vault" / "Papers").glob("*.md")
    append(note, "\nAsk Berg about the spraints.\n")
    (alert,) = Library(shelf.home).alerts()
    assert shelf.pipeline("dismiss", alert.id).code == 0
    shelf.set("pubmed_queries", "malaria")
    shelf.set("feeds", literature.host("/toc.xml", rss([{"title": "Lab news", "guid": "1"}])))
    for table in ("pubmed_articles", "rss_items"):
        assert not fetch_feeds(shelf.stage(), table=table).failures
    shelf.sync()


def upload_privately(shelf, title):
    with tempfile.TemporaryDirectory() as scratch:
        content = write_pdf(Path(scratch, "report.pdf"), [FILLER], title=title).read_bytes()
    # The lock stands for a running `up`, so that the app starts no sync of its own.
    with closing(Workspace(shelf.home)) as workspace, lock(shelf.home, "up"):
        headers = {"Authorization": "Bearer token"}
        web = TestClient(create_app(workspace, "token"), "http://127.0.0.1:8080/api/", headers=headers)
        web.put("uploads", params={"name": "report.pdf", "private": True}, content=content).raise_for_status()


def main():
    shutil.rmtree(ROOT, ignore_errors=True)
    with closing(Session()) as session, closing(Providers()) as providers, closing(Literature()) as feeds:
        os.environ.update(providers.environment | services_at(feeds.url))
        shelf = Shelf(ROOT, session)
        add_format_1(shelf, providers, feeds)
        add_format_2(shelf)
        add_literature(shelf, feeds)
    with tarfile.open(PROJECT / "tests" / "gates" / f"format-{USER_FORMAT}.tar.xz", "x:xz") as archive:
        archive.add(ROOT, ".", filter=lambda member: None if "/locks" in member.name else member)
    # The tests take the library to have moved, so nothing may stay at its old path.
    shutil.rmtree(ROOT)


if __name__ == "__main__":
    main()
