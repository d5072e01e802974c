"""Which words in a note make it private, and which do not."""

import pytest

from jarvis_core.privacy.marks import declares_private
from jarvis_core.text.notes import parse_note
from tests.support.mcp_client import McpClient
from tests.support.privacy import GRANT
from tests.support.shelf import Shelf

USUAL = {
    "frontmatter": "---\nprivate: true\n---\n",
    "visibility": "---\nvisibility: private\n---\n",
    "visibility as a link": '---\nvisibility: "[[Private]]"\n---\n',
    "listed tag": "---\ntags: [work, private]\n---\n",
    "tag": "#private\n\n",
    "nested tag": "#work/private\n\n",
    "tags joined by a comma": "#work,#private\n\n",
    "tags run together": "#work#private\n\n",
}
DOUBTFUL = {
    "second block": "---\ntitle: Grant\n---\n---\nprivate: true\n---\n",
    "below a heading": "# Grant\n\n---\nprivate: true\n---\n",
    "below a Templater line": '<%* await tp.file.rename("Grant") %>\n---\nprivate: true\n---\n',
    "conflict around the block": "<<<<<<< HEAD\n---\nprivate: true\n---\n=======\n---\na: b\n---\n>>>>>>> main\n",
    "conflict inside the block": "---\n<<<<<<< HEAD\nprivate: true\n=======\na: b\n>>>>>>> main\n---\n",
    "Dataview field": "private:: true\n\n",
    "inline Dataview field": "Due in March [private:: true]\n\n",
    "TOML": "+++\nprivate = true\n+++\n",
    "TOML tags": '+++\ntags = ["work", "private"]\n+++\n',
    "tag list below a heading": "# Grant\n\n---\ntags:\n  - work\n  - private\n---\n",
    "type": "---\ntype: private\n---\n",
    "status": "---\nstatus: private\n---\n",
    "category": "---\ncategory: Private\n---\n",
    "broken frontmatter": "---\ntags: [private\n---\n",
}
NO_MARKS = {
    "prose": "Private firms keep their accounts private. Is that private? Yes.\n\n",
    "prose with a colon": "One thing stays private: true names.\n\n",
    "a heading": "# Private\n\n## Private keys\n\n",
    "a title": "---\ntitle: Private schools\n---\n",
    "a fenced block": "```yaml\nprivate: true\ntags: [private]\n#private\n```\n\n",
    "package.json": '~~~json\n{\n  "private": true\n}\n~~~\n\n',
    "inline code": "Write `private: true` or `#private`.\n\n",
    "a URL's fragment": "See https://x/#private and https://x/page#private.\n\n",
    "a URL's path": "See https://x/private/page.\n\n",
    "a link to a heading": "See [below](#private), [[#Private]] and [[Keys#Private]].\n\n",
    "a longer tag": "#private-equity #privateer #semi-private\n\n",
    "a longer listed tag": "---\ntags: [private-equity]\n---\n",
    "C++": "class Ledger {\nprivate:\n    int year;\n};\n\n",
    "private: false": "---\nprivate: false\n---\n",
    "a settled type": "---\ntype: private\nprivate: false\n---\n",
    "publish: false": "---\npublish: false\n---\n",
    "public: false": "---\npublic: false\n---\n",
}
FORMS = USUAL | DOUBTFUL | NO_MARKS


@pytest.fixture(scope="module")
def vault(tmp_path_factory, session):
    """A note for each form. No two have the same text, since copies share their privacy."""
    shelf = Shelf(tmp_path_factory.mktemp("forms"), session)
    for number, words in enumerate(FORMS.values()):
        shelf.note(f"{number}.md", f"{words}{GRANT} Number {number}.")
    shelf.quick()
    return shelf


@pytest.fixture(scope="module")
def notes(vault):
    by_source = {document.source: document for document in vault.documents()}
    return {form: by_source[str(vault.folder / f"{number}.md")] for number, form in enumerate(FORMS)}


@pytest.mark.parametrize("form", USUAL | DOUBTFUL)
def test_a_mark_keeps_a_note_from_the_cloud(vault, notes, form):
    assert "zqbody" in McpClient(vault, local=True).call("read_note", note=notes[form].doc_id)
    assert "zqbody" not in McpClient(vault).call("read_note", note=notes[form].doc_id)


@pytest.mark.parametrize("form", NO_MARKS)
def test_a_note_that_merely_uses_the_word_stays_public(vault, notes, form):
    assert "zqbody" in McpClient(vault).call("read_note", note=notes[form].doc_id)


def test_only_a_doubtful_mark_gets_a_warning(notes):
    assert [form for form, note in notes.items() if note.warning] == list(DOUBTFUL)


def test_every_form_of_mark_counts_before_a_sync(shelf, cloud):
    marks = [*USUAL.values(), *DOUBTFUL.values()]
    notes = [shelf.note(f"{number}.md", f"{GRANT} Number {number}.") for number in range(len(marks))]
    shelf.quick()
    assert f"{len(marks)} documents." in cloud.call("list_documents").splitlines()
    for note, mark in zip(notes, marks, strict=True):
        note.write_text(mark + note.read_text())
    assert "0 documents." in cloud.call("list_documents").splitlines()


@pytest.mark.parametrize(
    "awkward", ["tags:" + " " * 300_000 + "x", "#a" * 150_000, "- x\n" * 75_000], ids=["spaces", "tags", "list"]
)
def test_a_mark_is_found_at_the_end_of_a_large_awkward_note(awkward):
    assert declares_private(parse_note(f"{awkward}\n\nprivate:: true".encode()))


def test_the_sync_warns_of_a_doubtful_mark_and_quotes_it(shelf):
    shelf.note("Grant.md", f"private:: true\n\n{GRANT}")
    assert "treated as private, because of `private:: true`" in shelf.pipeline("sync", "--quick").err


def test_show_and_why_say_why_a_note_is_private(shelf):
    shelf.note("Grant.md", f"{GRANT} #private")
    shelf.quick()
    assert "the note is marked private" in shelf.query("show", "Grant").out
    assert "It is private because the note is marked private." in shelf.query("why", "Grant").out
