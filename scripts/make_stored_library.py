"""Makes the stored library of the present format, which every later release must open. Run it once per format."""

import os
import shutil
import tarfile
from contextlib import closing
from pathlib import Path

from jarvis_core.home.migrations import USER_FORMAT
from jarvis_core.prompts.files import Prompts
from jarvis_pipeline.bench import Session
from jarvis_query.chat.answering import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_query.searcher import Searcher
from jarvis_web.drafts.store import Drafts
from jarvis_web.workspace import WEB_TOOLS
from tests.support.feeds import Feeds, verdicts
from tests.support.providers import SPECS, Providers, call
from tests.support.shelf import Shelf

PROJECT = Path(__file__).parent.parent
ROOT = Path("/tmp/jarvis-stored")


def fill(shelf, providers, feeds):
    shutil.copytree(PROJECT / "data" / "sample", shelf.folder, dirs_exist_ok=True)
    for key, value in (("provider", SPECS[2]), ("arxiv_categories", "cs.LG"), ("summaries", "true")):
        shelf.set(key, value)
    providers.expect("A summary.", "A summary.")
    shelf.sync()
    shelf.set("summaries", "false")
    ids = {one.title: one.doc_id for one in shelf.documents()}
    shelf.request("set-meta", ids["Dating Stone Surfaces by the Growth of Lichens"], year=["1999"])
    shelf.request("remove", ids["Temperature and Time in Sourdough Fermentation"])
    providers.expect(verdicts({(pick := feeds.post("Lichens on gravestones")): 8}))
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
        Assistant(Searcher(shelf.home), WEB_TOOLS).answer(Conversation(model=spec), question, Watcher())


def main():
    shutil.rmtree(ROOT, ignore_errors=True)
    with closing(Session()) as session, closing(Providers()) as providers, closing(Feeds()) as feeds:
        os.environ.update(providers.environment, JARVIS_ARXIV_URL=feeds.url)
        fill(Shelf(ROOT, session), providers, feeds)
    with tarfile.open(PROJECT / "tests" / "gates" / f"format-{USER_FORMAT}.tar.xz", "x:xz") as archive:
        archive.add(ROOT, ".", filter=lambda member: None if "/locks" in member.name else member)


if __name__ == "__main__":
    main()
