import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from jarvis_core.model.sources import Source
from jarvis_pipeline.fetch.bibliographies.zotero import read_zotero
from jarvis_pipeline.store.choices import changing_choices
from tests.support.pdfs import FILLER, write_pdf
from tests.support.zotero import GROUP, GROUP_ID, SCHEMA, Zotero

LIBRARY = f"""
{SCHEMA}
INSERT INTO items (itemID, itemTypeID, libraryID, key) VALUES (1, 22, 1, 'PAPER001'), (2, 3, 1, 'FILE0001'),
    (3, 1, 1, 'MARK0001'), (4, 1, 1, 'MARK0002'), (5, 22, 1, 'TRASHED1'), (6, 22, 2, 'FEEDITEM'), (7, 3, 1, 'FILE0002');
INSERT INTO itemDataValues VALUES (1, 'On <i>Radium</i>'), (2, '1898-12-00 December 1898'), (3, '10.1234/ra'),
    (4, 'Citation Key: curieRadium'), (5, 'Unwanted');
INSERT INTO itemData VALUES (1, 1, 1), (1, 6, 2), (1, 59, 3), (1, 16, 4), (5, 1, 5), (6, 1, 5);
INSERT INTO creators VALUES (1, 'Pierre', 'Curie', 0), (2, 'Marie', 'Curie', 0), (3, 'Henri', 'Becquerel', 0);
INSERT INTO itemCreators VALUES (1, 1, 8, 1), (1, 2, 8, 0), (1, 3, 10, 2);
INSERT INTO itemAttachments (itemID, parentItemID, linkMode, contentType, path) VALUES
    (2, 1, 0, 'application/pdf', 'storage:paper.pdf'),
    (7, 1, 0, 'application/pdf', 'storage:supplement.pdf');
INSERT INTO itemAnnotations VALUES
    (3, 2, 1, NULL, 'It glows', 'wow', '#ffd400', 'xii', '00001|000004|00100', '{{"pageIndex": 1}}', 0),
    (4, 2, 1, NULL, 'a copy of one in the PDF', NULL, '#ffff00', '1', '00000|000000|00100', '{{"pageIndex": 0}}', 1);
INSERT INTO tags VALUES (1, 'To Read');
INSERT INTO itemTags VALUES (1, 1, 0);
INSERT INTO collections (collectionID, collectionName, parentCollectionID, libraryID, key) VALUES
    (1, 'Physics', NULL, 1, 'C1'), (2, 'Rays', 1, 1, 'C2');
INSERT INTO collectionItems VALUES (2, 1, 0);
INSERT INTO deletedItems (itemID) VALUES (5);
"""
RUNNING_ZOTERO = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.executescript(f"PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {sys.argv[2]};" + sys.argv[3])
print(flush=True)
for statement in sys.stdin:
    db.execute(statement)
    print(flush=True)
"""


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_locked_database_imports_with_its_highlights_and_later_syncs_follow_it(shelf, tmp_path, journal):
    folder = tmp_path / "Zotero"
    path = shelf.pdf("../Zotero/storage/FILE0001/paper.pdf", [FILLER, f"It glows. {FILLER}"])
    shelf.pdf("../Zotero/storage/FILE0002/supplement.pdf", [f"Extra quokkas. {FILLER}"])
    command = [sys.executable, "-c", RUNNING_ZOTERO, folder / "zotero.sqlite", journal, LIBRARY]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as zotero:
        zotero.stdout.readline()
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            sqlite3.connect(folder / "zotero.sqlite", timeout=0).execute("SELECT * FROM items")
        before = {file: file.read_bytes() for file in folder.glob("zotero*")}
        assert shelf.pipeline("import", "zotero", folder).code == 0
        assert {file: file.read_bytes() for file in folder.glob("zotero*")} == before
        paper, supplement = shelf.query("list", "--where", "collection=Physics", "--tag", "to read", "--json").json
        assert paper["title"] == "On Radium"
        assert paper["authors"] == ["Marie Curie", "Pierre Curie"]
        assert paper["year"] == 1898
        assert paper["citation_key"] == "curieRadium"
        assert paper["doi"] == "10.1234/ra"
        assert paper["source"] == str(path.resolve())
        assert supplement["doi"] is None
        assert len(shelf.documents()) == 2
        print(
            """INSERT INTO itemAnnotations VALUES (8, 2, 2, NULL, NULL, 'later', '', '', '', '{"pageIndex": 0}', 0)""",
            file=zotero.stdin,
            flush=True,
        )
        zotero.stdout.readline()
        shelf.quick()
    marks = [
        (mark["page"], mark["type"], mark["text"], mark["comment"]) for mark in shelf.query("highlights", "--json").json
    ]
    assert marks == [(1, "Text", None, "later"), (2, "Highlight", "It glows", "wow")]
    assert shelf.pipeline("sources", "forget", folder).code == 0
    assert shelf.documents() == []


def test_a_missing_database_says_where_to_look(shelf, tmp_path):
    result = shelf.pipeline("import", "zotero", tmp_path)
    assert result.code == 1
    assert "Settings > Advanced" in result.err


@pytest.fixture
def zotero(tmp_path):
    return Zotero(tmp_path / "Zotero")


def follow(shelf, zotero):
    with changing_choices(shelf.home) as choices:
        choices.remember(Source("zotero", str(zotero.database)))
    shelf.quick()


@pytest.mark.parametrize(
    "typed",
    ["if a<b and c>d", "for i<p and q>1", "the mean <p> of a<b>c", "see x.org/?a=1&copy=2&section=3", "write &lt;"],
)
def test_a_highlight_and_its_comment_stay_as_they_were_typed(zotero, typed):
    zotero.annotation(zotero.pdf(zotero.article("On Radium"), "a.pdf"), typed, comment=typed)
    ((mark,),) = (reference.annotations for reference in read_zotero(zotero.database))
    assert mark.text == typed
    assert mark.comment == typed


def test_a_comment_loses_the_formatting_of_zoteros_editor(zotero):
    comment = "<b>Not <i>all</i></b> CO<sub>2</sub>,\nif a<b"
    zotero.annotation(zotero.pdf(zotero.article("On Radium"), "a.pdf"), comment=comment)
    ((mark,),) = (reference.annotations for reference in read_zotero(zotero.database))
    assert mark.comment == "Not all CO2, if a<b"


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("When a<b and c>d", "When a<b and c>d"),
        ("Primes q<p-1 with r>2", "Primes q<p-1 with r>2"),
        ("Cause&notice, R&amp;D", "Cause&notice, R&D"),
        ('On <span class="nocase">pH</span> in <i>E. coli</i><br />', "On pH in E. coli"),
        ("<mml:math xmlns:mml='http://w3.org/m' display=inline><mml:mi>x</mml:mi></mml:math> rays", "x rays"),
    ],
)
def test_a_title_loses_its_markup_and_nothing_else(zotero, given, plain):
    zotero.article(given)
    (reference,) = read_zotero(zotero.database)
    assert reference.metadata.title == plain


def test_a_retracted_item_is_flagged_unless_the_reader_has_dismissed_the_notice(shelf, zotero):
    zotero.article("Sound")
    for flag, title in enumerate(("Retracted", "Dismissed", "Cited on purpose")):
        zotero.execute("INSERT INTO retractedItems VALUES (?, '{}', ?)", zotero.article(title), flag)
    follow(shelf, zotero)
    flagged = [paper["title"] for paper in shelf.query("list", "--json").json if paper["retracted"]]
    assert flagged == ["Cited on purpose", "Retracted"]


def test_the_pdf_from_the_items_url_is_the_work(shelf, zotero):
    article = zotero.article("On Radium", url="https://example.org/radium")
    zotero.pdf(article, "supplement.pdf", f"More tables. {FILLER}", url="https://example.org/tables")
    zotero.pdf(article, "paper.pdf", url="https://example.org/radium", added="2025-01-01 12:00:00")
    follow(shelf, zotero)
    assert Path(shelf.query("show", "On Radium", "--json").json["source"]).name == "paper.pdf"


def test_otherwise_the_pdf_that_was_added_first_is_the_work(zotero):
    article = zotero.article("On Radium")
    zotero.pdf(article, "supplement.pdf", added="2025-01-01 12:00:00")
    zotero.pdf(article, "paper.pdf", added="2020-01-01 12:00:00")
    (reference,) = read_zotero(zotero.database)
    assert [Path(path).name for path in reference.attachments] == ["paper.pdf", "supplement.pdf"]


def test_a_group_item_links_to_its_group_and_keeps_its_key(zotero):
    zotero.article("Mine")
    zotero.article("Ours", library=GROUP)
    mine, ours = read_zotero(zotero.database)
    assert mine.source == "zotero://select/library/items/00000001"
    assert ours.source == f"zotero://select/groups/{GROUP_ID}/items/00000002"
    assert ours.key == f"zotero:{GROUP}/00000002"


def test_a_relative_link_that_was_made_on_windows_is_found(shelf, zotero, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = write_pdf(zotero.folder / "sub" / "paper.pdf", [FILLER])
    zotero.attachment(zotero.article("On Radium"), r"attachments:sub\paper.pdf")
    follow(shelf, zotero)
    assert shelf.document().source == str(path)


def test_a_link_to_a_windows_drive_is_not_sought_in_the_working_folder(zotero):
    zotero.attachment(zotero.article("On Radium"), r"C:\Papers\paper.pdf")
    (reference,) = read_zotero(zotero.database)
    assert reference.attachments == []


def test_a_file_that_is_linked_twice_keeps_the_highlights_of_both_links(zotero):
    article = zotero.article("On Radium")
    for text in ("first", "second"):
        zotero.annotation(zotero.attachment(article, "/papers/a.pdf"), text)
    (reference,) = read_zotero(zotero.database)
    assert [mark.text for mark in reference.annotations] == ["first", "second"]


def test_colours_and_tags_reach_the_json_the_markdown_sql_and_keyword_search(shelf, zotero):
    attachment = zotero.pdf(zotero.article("On Radium"), "a.pdf")
    zotero.annotation(attachment, "three separate days", color="#FF6666", tags=["Weak *Spot*", "quokka"])
    zotero.annotation(attachment, color="#123456", tags=["diagram"])
    zotero.annotation(attachment)
    follow(shelf, zotero)
    marks = shelf.query("highlights", "--json").json
    assert [mark["color"] for mark in marks] == ["#ff6666", "#123456"]
    assert [mark["tags"] for mark in marks] == [["quokka", "weak *spot*"], ["diagram"]]
    link = f"{Path(marks[0]['source']).as_uri()}#page=1"
    assert shelf.query("highlights", "--markdown").out == (
        f"## On Radium\n\n> three separate days ([page 1, red](<{link}>))\n\nTags: quokka, weak \\*spot\\*\n\n"
        f"([page 1, Square, \\#123456](<{link}>))\n\nTags: diagram\n"
    )
    query = "SELECT color FROM highlights WHERE list_contains(tags, 'quokka')"
    assert shelf.query("sql", query, "--json").json == [{"color": "#ff6666"}]
    assert [hit.text for hit in shelf.search("quokka")] == ["three separate days"]


def test_a_new_colour_or_tag_shows_without_embedding_the_highlight_again(shelf, zotero):
    mark = zotero.annotation(zotero.pdf(zotero.article("On Radium"), "a.pdf"), "three separate days")
    follow(shelf, zotero)
    shelf.sync()
    zotero.execute("UPDATE itemAnnotations SET color = '#5fb236'")
    zotero.tag(mark, "method")
    assert +shelf.sync() == {"annotations": 1}
    (shown,) = shelf.query("highlights", "--json").json
    assert shown["color"] == "#5fb236"
    assert shown["tags"] == ["method"]


def test_a_highlight_in_two_copies_of_a_paper_has_the_tags_of_both(shelf, zotero):
    for tag in ("method", "doubt"):
        zotero.annotation(zotero.pdf(zotero.article("On Radium"), "a.pdf"), "three separate days", tags=[tag])
    zotero.execute("UPDATE itemAnnotations SET sortIndex = '00000|000033|00100'")
    follow(shelf, zotero)
    assert [mark["tags"] for mark in shelf.query("highlights", "--json").json] == [["doubt", "method"]]


def test_part_tags_are_those_of_attachments_and_annotations_outside_the_trash(zotero):
    article = zotero.article("On Radium", tags=["Own"])
    attachment = zotero.pdf(article, "a.pdf", tags=["On File"])
    zotero.annotation(attachment, tags=["On Area"])
    zotero.annotation(attachment, "in the PDF", external=True, tags=["On External"])
    zotero.annotation(attachment, "gone", trashed=True, tags=["trashed mark"])
    zotero.annotation(zotero.pdf(article, "b.pdf", trashed=True, tags=["trashed file"]), "gone", tags=["in trashed"])
    zotero.attachment(article, "storage:data.xlsx", tags=["On Data"])
    zotero.annotation(zotero.pdf(None, "alone.pdf", tags=["Alone"]), "kept", tags=["PRIVATE"])
    paper, standalone = read_zotero(zotero.database)
    assert paper.tags == ["own"]
    assert paper.part_tags == ["on area", "on data", "on external", "on file"]
    assert standalone.part_tags == ["alone", "private"]


def test_a_database_from_before_annotations_and_retractions_is_read(zotero):
    zotero.pdf(zotero.article("On Radium"), "a.pdf")
    for table in ("itemAnnotations", "retractedItems", "deletedCollections"):
        zotero.execute(f"DROP TABLE {table}")
    assert [reference.metadata.title for reference in read_zotero(zotero.database)] == ["On Radium"]
