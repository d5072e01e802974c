"""Literature notes through the real commands and syncs."""

import shutil
from pathlib import Path

import yaml

from jarvis_core.model.requests import Request, Requests
from jarvis_core.text.note_blocks import END
from jarvis_pipeline.notes import stage
from jarvis_pipeline.store.literature_notes import notes_file
from tests.support.api import client_of
from tests.support.citing_papers import COUNTS, DIET, HOLTS
from tests.support.literature_notes import QUOTE, append, edit


def test_the_command_writes_a_note_for_every_paper_and_an_idle_sync_changes_nothing(otters):
    written = {row["title"]: Path(row["path"]) for row in otters.pipeline("notes", "--json").json}
    holts = otters.find(HOLTS)
    text = written[HOLTS].read_text()
    frontmatter = yaml.safe_load(text.split("---\n")[1])
    cites, cited_by = text.split("## Cites")[1].split("## Cited by")

    assert sorted(written.values()) == otters.markdown_files()
    assert written[HOLTS].name == f"{holts.citation_key}.md"
    assert frontmatter["title"] == HOLTS
    assert frontmatter["authors"] == ["Ngozi Okafor", "Paul Reid"]
    assert frontmatter["jarvis_id"] == holts.doc_id
    assert f"> {QUOTE} ([page 1" in text
    assert f"{Path(holts.source).as_uri()}#page=1" in text
    assert "Compare with the estuary" in text
    assert f"[[{written[DIET].stem}|{DIET}]]" in cites
    assert f"[[{written[COUNTS].stem}|{COUNTS}]]" in cited_by
    assert otters.find(holts.citation_key).kind == "paper"
    assert otters.find(written[HOLTS]).error is None

    times = [path.stat().st_ctime_ns for path in written.values()]
    published = otters.manifest.fingerprint
    otters.quick()
    assert [path.stat().st_ctime_ns for path in written.values()] == times
    assert otters.manifest.fingerprint == published
    assert sorted(written[HOLTS].parent.iterdir()) == sorted(written.values())


def test_the_command_says_what_it_lacks(otters):
    otters.note("Idea.md", "Count the holts again.")
    otters.quick()
    assert "Only papers get literature notes" in otters.pipeline("notes", "Idea").err
    otters.set("notes.output_dir", "")
    refused = otters.pipeline("notes")
    assert refused.code == 2
    assert "notes.output_dir" in refused.err


def test_search_finds_a_highlight_once_and_the_persons_words_wherever_they_typed_them(otters):
    (note,) = otters.ask(HOLTS)
    append(note, "Zostera beds shelter the cubs.\n")
    edit(note, "Compare with the estuary\n", "Compare with the estuary\nKelp forests matter too.\n")
    otters.quick()
    assert [hit.kind for hit in otters.search("estuary") if "estuary" in hit.text] == ["highlight"]
    assert otters.found("Zostera")[0] == note.name
    assert otters.found("Kelp")[0] == note.name


def test_a_moved_note_is_kept_current_and_is_linked_by_its_new_name(otters):
    diet, holts = otters.ask(DIET, HOLTS)
    moved = otters.folder / "Thesis" / "What otters eat.md"
    moved.parent.mkdir()
    diet.rename(moved)
    append(moved, "Mostly eels.\n")
    otters.set_meta(DIET, year="1987")
    assert otters.markdown_files() == [holts, moved]
    assert "year: 1987" in moved.read_text()
    assert moved.read_text().endswith("Mostly eels.\n")
    assert f"[[What otters eat|{DIET}]] (1987)" in holts.read_text()


def test_a_note_is_followed_through_a_vault_that_the_library_does_not_read(otters, tmp_path):
    (tmp_path / "other" / ".obsidian").mkdir(parents=True)
    otters.set("notes.output_dir", tmp_path / "other" / "Papers")
    (note,) = otters.ask(DIET)
    moved = note.rename(tmp_path / "other" / "Eels.md")
    otters.set_meta(DIET, year="1987")
    assert "year: 1987" in moved.read_text()
    assert not note.exists()


def test_a_deleted_note_comes_back_only_when_it_is_asked_for(otters):
    (note,) = otters.ask(DIET)
    (otters.folder / ".trash").mkdir()
    note.rename(otters.folder / ".trash" / note.name)
    otters.set_meta(DIET, year="1987")
    assert not note.exists()
    assert otters.problems == []
    assert otters.ask(DIET) == [note]


def test_a_file_that_is_not_ours_is_never_written(otters):
    theirs = otters.note(f"Papers/{otters.find(DIET).citation_key.upper()}.md", "My own summary.")
    (note,) = otters.ask(DIET)
    assert note.name.endswith(" (2).md")
    note.write_text("Something else altogether.")
    otters.set_meta(DIET, year="1987")
    assert theirs.read_text() == "My own summary."
    assert note.read_text() == "Something else altogether."


def test_a_note_with_damaged_markers_is_left_and_named_until_they_are_mended(otters):
    (note,) = otters.ask(DIET)
    edit(note, END, "")
    damaged = note.read_bytes()
    otters.set_meta(DIET, year="1987")
    assert note.read_bytes() == damaged
    assert f"Left {note} as it is: its markers are damaged" in otters.pipeline("sync", "--quick").err
    assert otters.problems[0] in otters.query("status", "--json").json["problems"]
    with client_of(otters.home) as web:
        assert web.get("status").json()["problems"] == otters.problems
    append(note, f"{END}\n")
    otters.quick()
    assert "year: 1987" in note.read_text()
    assert otters.problems == []


def test_a_note_turns_private_with_its_paper_and_leaves_other_notes(otters):
    diet, holts = otters.ask(DIET, HOLTS)
    append(holts, "Zostera beds shelter the cubs.\n")
    otters.quick()
    assert otters.passes(holts)
    fields = {"private": ["true"]}
    Requests(otters.home).submit(
        Request(action="set-meta", target=otters.find(HOLTS).doc_id, origin="person", fields=fields)
    )
    assert not otters.passes(holts)
    otters.quick()
    assert otters.find(holts).visibility == "private"
    assert "\nprivate: true\n" in holts.read_text()
    assert HOLTS not in diet.read_text()
    assert holts.stem not in diet.read_text()
    assert COUNTS in diet.read_text()
    assert otters.passes(diet)


def test_a_note_that_cannot_be_rewritten_is_private_if_it_tells_of_a_private_paper(otters):
    diet, holts = otters.ask(DIET, HOLTS)
    edit(diet, END, "")
    edit(holts, END, "")
    otters.set_meta(HOLTS, private="true")
    assert otters.find(holts).visibility == "private"
    assert otters.find(diet).visibility == "private"


def test_the_web_app_asks_for_the_notes_of_the_chosen_papers(otters):
    with client_of(otters.home) as web:
        assert web.post("literature-notes", json={"doc_ids": ["none"]}).status_code == 400
        assert web.post("literature-notes", json={"doc_ids": [otters.find(HOLTS).doc_id]}).status_code == 200
    otters.quick()
    (note,) = otters.markdown_files()
    with client_of(otters.home) as web:
        shown = web.post(f"documents/{otters.find(note).doc_id}/view", json={}).json()["html"]
    assert f"# {HOLTS}" in note.read_text()
    assert "jarvis:" not in shown
    assert "file:" not in shown
    assert otters.find(DIET).doc_id in shown
    assert otters.find(HOLTS).doc_id in shown.partition(QUOTE)[2]


def test_the_notes_of_merged_papers_both_follow_the_paper_that_stays(otters):
    diet, holts = otters.ask(DIET, HOLTS)
    assert otters.pipeline("merge", DIET, HOLTS).code == 0
    otters.set_meta(DIET, private="true")
    assert otters.find(diet).visibility == "private"
    assert otters.find(holts).visibility == "private"
    assert "private: true" in holts.read_text()


def test_a_note_keeps_its_links_while_the_citations_are_read_again(otters):
    (note,) = otters.ask(DIET)
    before = note.read_text()
    shutil.rmtree(otters.home.derived)
    otters.quick()
    assert HOLTS in before
    assert note.read_text() == before


def test_a_kill_between_a_note_and_its_record_does_not_make_our_keys_the_persons(otters, monkeypatch):
    (path,) = otters.ask(DIET)
    record, swap = notes_file(otters.home), stage.replace_file
    at_the_swap = []
    monkeypatch.setattr(stage, "replace_file", lambda *file: at_the_swap.append(record.read_bytes()) or swap(*file))
    edit(path, "citekey: ", "citekey: my")
    for year, venue in (("1999", "Mire Letters"), ("2001", "Bog Notes")):
        otters.set_meta(DIET, year=year, venue=venue)
        record.write_bytes(at_the_swap[-1])
    otters.set_meta(DIET, year="2003", venue="Fen Reports")
    frontmatter = yaml.safe_load(path.read_text().split("---\n")[1])

    assert frontmatter["year"] == 2003
    assert frontmatter["venue"] == "Fen Reports"
    assert frontmatter["citekey"].startswith("my")
