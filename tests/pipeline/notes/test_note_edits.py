"""Whatever the person does to a note, and whenever, none of their words is lost."""

import codecs
import os
import random
import re
from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from jarvis_core.errors import UnreadableError
from jarvis_core.model.documents import Document
from jarvis_core.snapshot.records import Highlight
from jarvis_core.text.note_blocks import BEGIN, END, line_keys
from jarvis_core.text.notes import parse_note
from jarvis_pipeline.notes import files
from jarvis_pipeline.notes.content import LinkedPaper, note_content, note_name
from jarvis_pipeline.notes.frontmatter import field_keys
from jarvis_pipeline.notes.merging import new_note, updated_note
from jarvis_pipeline.store.literature_notes import LiteratureNote
from tests.support.citing_papers import DIET, HOLTS
from tests.support.literature_notes import append

PAPER = Document(doc_id="a" * 12, kind="paper", title="Otter diets", source="/otters.pdf", visibility="public")
CITING = replace(PAPER, doc_id="b" * 12, title="Holts in winter")
QUOTES = ["eels in spring", "crabs in summer", "frogs in autumn"]


def content(quotes=QUOTES, citing=CITING, name="holts", **changes):
    highlights = [Highlight(PAPER.doc_id, "", PAPER.source, 2, "Highlight", text, None, None, []) for text in quotes]
    return note_content(PAPER.doc_id, replace(PAPER, **changes), highlights, [], [LinkedPaper(citing, name)])


def record(written):
    return LiteratureNote(lines=line_keys(written.lines), fields=field_keys(written.fields))


def synced(old, new, wanted, written=None):
    """The text of a note after the person has put `new` for `old`, and a sync has run."""
    written = written or content()
    text = new_note(written).decode()
    assert old in text
    return updated_note(text.replace(old, new, 1).encode(), wanted, record(written)).decode()


def test_words_under_a_highlight_stay_under_it():
    text = synced("> crabs", "Only in rivers?\n\n> crabs", content(["fish all year", *QUOTES]))
    assert re.findall("fish|eels|rivers|crabs", text) == ["fish", "eels", "rivers", "crabs"]
    assert parse_note(text.encode()).body == "Only in rivers?"


def test_words_after_one_of_our_lines_are_kept_without_it():
    private = replace(CITING, visibility="private")
    text = synced(f"^jarvis-{CITING.doc_id}", f"^jarvis-{CITING.doc_id} read next", content(citing=private))
    assert parse_note(text.encode()).body == "read next"
    assert CITING.title not in text


@pytest.mark.parametrize("label", [" ^a1b2c3", "\n\n^a1b2c3"], ids=["on its line", "below it"])
def test_a_block_id_stays_with_its_highlight_and_outlasts_it(label):
    (line,) = (line for line in content().lines if "crabs" in line)
    text = synced(line, line + label, content(["fish all year", *QUOTES]))
    assert line + label in text
    assert parse_note(text.encode()).body == ""
    assert "^a1b2c3" in synced(line, line + label, content(QUOTES[:1]))


def test_a_line_whose_link_a_formatter_has_rewritten_is_still_ours():
    text = re.sub(r"\]\(<(.*?)>\)", r"](\1)", new_note(content()).decode())
    updated = updated_note(text.encode(), content(["fish all year", *QUOTES]), record(content()))
    assert updated.count(b"crabs") == 1
    assert parse_note(text.encode()).body == ""


def test_a_change_of_only_a_hyphen_makes_a_key_the_persons():
    assert "title: Otter-diets" in synced("title: Otter diets", "title: Otter-diets", content(title="Otter food"))


def test_a_link_that_obsidian_has_renamed_is_still_ours():
    text = synced("[[holts|", "[[Winter/Holts|", content(name="Holts"))
    assert text.count(CITING.title) == 1


def test_the_persons_keys_and_their_changes_to_ours_are_kept():
    theirs = "title: Otter diets # check the subtitle\n# mine\nrating: 5\nthemes:\n\n- food\n"
    text = synced("title: Otter diets\n", theirs, content(title="Otter food", year=2020))
    assert theirs in text
    assert yaml.safe_load(text.split("---")[1])["year"] == 2020
    assert yaml.safe_load(text.split("---")[1])["aliases"] == ["Otter food"]


def test_a_key_that_obsidian_has_only_reformatted_is_still_ours():
    text = synced("aliases:\n  - Otter diets", 'aliases: ["Otter diets"]', content(title="Otter food"))
    assert "Otter diets" not in text


def test_a_private_mark_is_left_for_the_person_to_take_off():
    assert "private: true" in synced("", "", content(), content(visibility="private"))


def test_a_papers_own_words_stay_text():
    hostile = f"Yes: [[a]] #private\n---\n{END} %% <b>"
    written = content([hostile, END], replace(CITING, title=hostile), title=hostile, authors=["no", "- a: b"])
    note = parse_note(new_note(written))
    assert note.body == ""
    assert note.frontmatter.values("authors") == ["no", "- a: b"]
    assert updated_note(new_note(written), written, record(written)) == new_note(written)
    assert note_name(replace(PAPER, citation_key="../a/b:c")) == "-a-b-c"


@pytest.mark.parametrize(("bom", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")])
def test_a_note_keeps_its_encoding_and_line_endings(bom, encoding):
    def as_saved(written):
        return bom + f"{new_note(written).decode()}Café".replace("\n", "\r\n").encode(encoding)

    wanted = content(QUOTES[:1], year=2020)
    assert updated_note(as_saved(content()), wanted, record(content())) == as_saved(wanted)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (END, "", "markers are damaged"),
        (END, f"{END} mine", "markers are damaged"),
        (END, f"{BEGIN}\n{END}", "markers are damaged"),
        (END, f"{END}\n<!-- jarvis:begin {CITING.doc_id} -->\n{END}", "another paper's note"),
        ("title: Otter", "title: [Otter", "frontmatter cannot be read"),
        ("---\n<!--", "<!--", "no closing"),
        ("---\n", "Mine\n---\n", "not at the top"),
    ],
)
def test_a_damaged_note_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(UnreadableError, match=cause):
        synced(old, new, content(year=2020))


def typed_into(text, word, rng):
    """The text with a word at any character, as a line of its own, or as a key; or saved in another way."""
    lines = text.splitlines(keepends=True)
    line = rng.randrange(len(lines) + 1)
    character = rng.randrange(len(text) + 1)
    while re.search(r"zq\d*$", text[:character]) or text[character - 1 : character + 1] == "zq":
        character += 1
    before, after = "".join(lines[:line]), "".join(lines[line:])
    edits = [
        f"{text[:character]}{word}{text[character:]}",
        f"{before}{word}\n{after}",
        f"{before.rstrip()} {word}\n{after}",
        f"{before}- {word}\n\n{after}",
        f"{lines[0]}{word}: yes\n{''.join(lines[1:])}",
        f"{text}{word}".replace("\r\n", "\n").replace("\n", "\r\n"),
    ]
    return rng.choice(edits)


def words_in(text):
    return sorted(re.findall(r"zq\d+x", text))


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_no_word_is_lost_or_repeated_in_any_order_of_edits_and_updates(seed):
    rng = random.Random(seed)
    written = content()
    text = new_note(written).decode()
    for step in range(10):
        edited = typed_into(text, f"zq{step}x", rng) if rng.random() < 0.7 else text
        citing = replace(CITING, visibility=rng.choice(["public", "private"]))
        wanted = content(rng.sample(QUOTES, rng.randrange(4)), citing, year=rng.choice([None, 2020, 2021]))
        if rng.random() < 0.3:
            text = edited
            continue
        try:
            text = updated_note(edited.encode(), wanted, record(written)).decode()
        except UnreadableError:
            # The file is left as it is, and the person undoes the damage.
            continue
        assert words_in(text) == words_in(edited)
        assert updated_note(text.encode(), wanted, record(wanted)).decode() == text
        assert "](<file:" not in parse_note(text.encode()).body or "zq" in parse_note(text.encode()).body
        # A crash may come between the note and its record.
        written = wanted if rng.random() < 0.9 else written


def test_no_word_is_lost_in_a_seeded_sequence_of_edits_moves_and_syncs(otters):
    rng = random.Random(1)
    notes = otters.ask(DIET, HOLTS)
    typed = []
    for step in range(16):
        index = rng.randrange(2)
        action = rng.choice(["type", "type", "type", "move", "sync"])
        if action == "type":
            typed.append(f"zq{step}x")
            notes[index].write_bytes(typed_into(notes[index].read_bytes().decode(), typed[-1], rng).encode())
        elif action == "move":
            notes[index] = notes[index].rename(otters.folder / f"Moved {step}.md")
        else:
            otters.set_meta(rng.choice([DIET, HOLTS]), year=str(1990 + step))
    otters.set_meta(DIET, year="1987")
    texts = "".join(note.read_text() for note in notes)
    assert otters.markdown_files() == sorted(notes)
    assert words_in(texts) == sorted(typed)
    assert "1987" in texts
    assert all("1987" in note.read_text() or str(note) in "".join(otters.problems) for note in notes)


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.md").write_text("old")
    return tmp_path / "note.md"


def saving_before_each_swap(monkeypatch, *saves):
    """The person's editor saves at the worst moments: between a check and the swap that follows it."""
    exchange = files.exchange
    waiting = list(saves)

    def interrupted(one, other):
        if waiting:
            waiting.pop(0)(other)
        return exchange(one, other)

    monkeypatch.setattr(files, "exchange", interrupted)


def save_by_renaming(path):
    path.with_suffix(".tmp").write_text("old mine")
    path.with_suffix(".tmp").replace(path)


def folder_texts(path):
    return {file.name: file.read_text() for file in path.parent.iterdir()}


@pytest.mark.parametrize("save", [save_by_renaming, lambda path: append(path, " mine")])
def test_a_save_during_the_write_wins(note, monkeypatch, save):
    saving_before_each_swap(monkeypatch, save)
    assert not files.replace_file(note, b"old", b"new")
    assert folder_texts(note) == {"note.md": "old mine"}


def test_of_two_saves_during_the_write_both_are_kept(note, monkeypatch):
    saving_before_each_swap(monkeypatch, save_by_renaming, lambda path: append(path, " more"))
    assert not files.replace_file(note, b"old", b"new")
    assert folder_texts(note) == {"note.md": "old mine", "note (conflict 1).md": "new more"}


def test_a_sync_starts_again_from_what_was_saved_during_its_write(otters, monkeypatch):
    (path,) = otters.ask(DIET)
    saving_before_each_swap(monkeypatch, lambda path: append(path, "Mostly eels."))
    otters.set_meta(DIET, year="1987")
    assert "year: 1987" in path.read_text()
    assert path.read_text().endswith("Mostly eels.")


@pytest.mark.parametrize("saved", ["old", "old mine"])
def test_a_crash_in_the_middle_of_the_write_loses_nothing(note, monkeypatch, saved):
    saving_before_each_swap(monkeypatch, lambda path: path.write_text(saved))
    swap = files.exchange

    def swap_and_die(one, other):
        swap(one, other)
        os._exit(0)

    monkeypatch.setattr(files, "exchange", swap_and_die)
    child = os.fork()
    if not child:
        try:
            files.replace_file(note, b"old", b"new")
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    files.recover(note.parent)
    kept = {"Literature note (conflict 1).md": saved} if saved != "old" else {}
    assert folder_texts(note) == {"note.md": "new"} | kept


def test_a_new_note_never_replaces_a_file(note):
    with pytest.raises(FileExistsError):
        files.create_file(note, b"new")
    assert folder_texts(note) == {"note.md": "old"}
