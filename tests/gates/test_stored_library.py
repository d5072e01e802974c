"""Every stored library opens whole. It is unpacked at a new path, and none of its files is adjusted to that."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from jarvis_core.home.paths import Home
from jarvis_core.model.digests import Digests
from jarvis_core.model.sources import Source
from jarvis_core.privacy.store import PrivacyStore
from jarvis_pipeline.convert.pages import begin_backfill
from jarvis_pipeline.store.choices import changing_choices
from jarvis_pipeline.store.feed_tables import FeedTable
from jarvis_web.drafts.proposals import Proposals
from jarvis_web.drafts.store import Drafts
from tests.support.shelf import Shelf
from tests.support.stored import FORMATS, unpack

LICHENS = "Dating Stone Surfaces by the Growth of Lichens"
OTTERS = "Otters and Their Diet of Trout"
UNTOUCHED, SYNCED, BACKFILLED, REBUILT = "untouched", "synced", "backfilled", "rebuilt"


@dataclass
class StoredLibrary:
    format: int
    since: str
    shelf: Shelf
    released: list[dict]
    """The catalog's rows, as the release wrote them."""
    unembedded: int
    """The chunks that the release had left without vectors."""
    work: Counter

    def document(self, title):
        (found,) = [document for document in self.shelf.documents() if document.title == title]
        return found


def opened(number, since, root, session):
    """The person's folder has moved as well, so a sync names its new place."""
    shelf = Shelf(root, session)
    shutil.rmtree(shelf.home.root)
    unpack(number, root)
    released = pq.read_table(shelf.home.derived / "documents.parquet").to_pylist()
    assert released
    unembedded = shelf.manifest.backlog.vectors
    if since == REBUILT:
        shutil.rmtree(shelf.home.derived)
    Home.locate(shelf.home.root)
    work = Counter()
    if since != UNTOUCHED:
        with changing_choices(shelf.home) as choices:
            choices.remember(Source("folder", str(shelf.folder)))
        work = shelf.sync()
    if since == BACKFILLED:
        begin_backfill(shelf.home)
        work = shelf.sync()
    return StoredLibrary(number, since, shelf, released, unembedded, work)


@pytest.fixture(scope="module")
def _opened(tmp_path_factory, session):
    libraries = {}

    def once(*case):
        if case not in libraries:
            libraries[case] = opened(*case, tmp_path_factory.mktemp("stored"), session)
        return libraries[case]

    return once


@pytest.fixture
def stored(request, _opened):
    """Tests share it, so they change nothing in it."""
    return _opened(*request.param)


def libraries(*states, first_format=1, last_format=FORMATS[-1]):
    cases = [(number, since) for number in FORMATS if first_format <= number <= last_format for since in states]
    return pytest.mark.parametrize("stored", cases, indirect=True, ids=lambda case: f"format-{case[0]}-{case[1]}")


every_library = libraries(UNTOUCHED, SYNCED, BACKFILLED, REBUILT)
from_format_2 = libraries(UNTOUCHED, SYNCED, REBUILT, first_format=2)


@every_library
def test_each_document_is_there_once_and_as_private_as_it_was(stored):
    now = [(document.title, document.visibility) for document in stored.shelf.documents()]
    assert sorted(now) == sorted((row["title"], row["visibility"]) for row in stored.released)


@every_library
def test_ids_and_citation_keys_are_the_released_ones(stored):
    # In format 1, only `derived/` had the id of a note that no edit, removal or rating names.
    forgets_notes = stored.format == 1 and stored.since == REBUILT
    for row in stored.released:
        document = stored.document(row["title"])
        assert document.citation_key == row["citation_key"]
        assert document.doc_id == row["doc_id"] or (forgets_notes and document.kind == "note")


@every_library
def test_edits_removals_summaries_and_highlights_hold(stored):
    assert stored.document(LICHENS).year == 1999
    assert stored.document(LICHENS).summary == "A summary."
    assert [document for document in stored.shelf.documents() if "Sourdough" in document.title] == []
    assert [hit.page for hit in stored.shelf.search("minimum age", 1, kind="highlight")] == [2]


@every_library
def test_conversations_prompts_and_the_ledger_are_read(stored):
    query = stored.shelf.query
    conversations = query("conversations", "--json").json
    is_private = {conversation["title"]: conversation["private"] for conversation in conversations}
    assert is_private == {"How long do lichens live?": False, "What are my plans?": True}
    assert re.search(r"They live for centuries \\?\[P2", query("conversations", "export", "lichens").out)
    assert query("prompts", "show", "system").out == "Be brief.\n"
    assert len(query("ledger", "--json").json) == 6


@every_library
def test_the_digest_has_its_file_its_pick_and_its_rating(stored):
    digest = stored.shelf.query("digest", "--json").json
    (pick,) = digest["papers"]
    assert Path(digest["path"]).parent == stored.shelf.home.user / "digests"
    assert pick["score"] == 8
    assert Digests(stored.shelf.home).ratings()[pick["id"]].up


@every_library
def test_the_draft_has_its_history_and_its_proposal(stored):
    (draft,) = Drafts(stored.shelf.home).all()
    (version,) = draft.versions("main.md")
    assert draft.version("main.md", version).text == "First.\n"
    assert draft.read("main.md").text == "Second.\n"
    assert Proposals(draft).all()["main.md"].text == "Third.\n"


@libraries(SYNCED, REBUILT)
def test_every_file_is_read_from_its_new_place(stored):
    paths = [Path(path) for document in stored.shelf.documents() for path in document.files]
    assert paths
    assert [path for path in paths if not path.exists()] == []


@libraries(SYNCED)
def test_the_next_sync_converts_and_embeds_nothing_again(stored):
    assert stored.work["converted"] == 0
    assert stored.work["embedded"] == stored.unembedded


@libraries(SYNCED, last_format=1)
def test_the_papers_of_an_earlier_conversion_are_shown_as_stale(stored):
    assert "pages" in stored.shelf.query("status", "--json").json["stale"]


@libraries(BACKFILLED, last_format=1)
def test_a_backfill_converts_every_paper_again_and_leaves_nothing_stale(stored):
    assert stored.work["converted"] > 0
    assert stored.shelf.query("status", "--json").json["stale"] == {}


@pytest.mark.parametrize("since", [SYNCED, REBUILT])
@pytest.mark.parametrize("number", FORMATS)
def test_a_public_conversation_goes_on_with_a_cloud_model(number, since, tmp_path, session, providers):
    shelf = opened(number, since, tmp_path, session).shelf
    providers.expect("Yes [P2].")
    assert "Yes [P2]." in shelf.query("chat", "--resume", "lichens", typed="Really?\n").out


@from_format_2
def test_a_note_that_has_only_lost_its_mark_is_still_private(stored):
    diary = stored.document("Diary")
    assert diary.visibility == "private"
    assert PrivacyStore(stored.shelf.home).records()[diary.doc_id].private


@from_format_2
def test_a_flagged_note_is_still_private(stored):
    salary = stored.document("Salary")
    assert salary.visibility == "private"
    assert PrivacyStore(stored.shelf.home).flags()[salary.doc_id].private


@from_format_2
def test_a_private_upload_is_still_there_and_private(stored):
    assert stored.document("Referee Report on Glowing Radium").visibility == "private"


@libraries(SYNCED, REBUILT, first_format=2)
def test_a_mark_made_in_the_app_is_found_and_private(stored):
    hit = stored.shelf.search("Too few", kind="highlight")[0]
    assert hit.text == "three separate days\nToo few."
    assert hit.visibility == "private"


@from_format_2
def test_a_renamed_note_still_has_its_edit(stored):
    assert Path(stored.document("Three ridges").source).name == "Ridges.md"


@from_format_2
def test_a_merged_paper_has_both_files_its_tag_and_its_status(stored):
    otters = stored.document(OTTERS)
    assert sorted(Path(path).name for path in otters.files) == ["otters-preprint.pdf", "otters.pdf"]
    assert otters.own_tags == ["rivers"]
    assert otters.read_status == "read"


@from_format_2
def test_a_dismissed_retraction_stays_dismissed_and_still_marks_its_paper(stored):
    assert stored.shelf.query("alerts", "--json").json == []
    assert stored.document("Weirs and Fish").retracted


def test_a_literature_note_is_kept_current_in_its_new_place_with_the_persons_words(tmp_path, session):
    stored = opened(2, SYNCED, tmp_path, session)
    stored.shelf.set("notes.output_dir", stored.shelf.folder / "vault" / "Papers")
    stored.shelf.request("set-meta", stored.document(OTTERS).doc_id, year=["1987"])
    (note,) = (stored.shelf.folder / "vault" / "Papers").glob("*.md")
    assert "1987" in note.read_text()
    assert "Ask Berg about the spraints." in note.read_text()


@libraries(UNTOUCHED, SYNCED, first_format=2)
def test_what_the_feeds_have_fetched_is_still_there(stored):
    assert [paper.title for paper in FeedTable(stored.shelf.home, "rss_items").all().values()] == ["Lab news"]
    assert len(FeedTable(stored.shelf.home, "pubmed_articles").all()) == 1
