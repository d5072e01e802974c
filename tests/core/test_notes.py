import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.errors import UnreadableError
from jarvis_core.privacy.folders import in_private_folder
from jarvis_core.privacy.marks import declares_private
from jarvis_core.text.notes import parse_note

NOTE = "---\ntitle: Café “notes”\ntags: [a, b/c]\n---\n# Müller\n\nSee [[Other|the other]]. #inline\n"


@pytest.mark.parametrize(
    "saved",
    [
        NOTE.encode("utf-8-sig"),
        NOTE.encode("utf-16"),
        NOTE.replace(" ", "\xa0").encode(),
        NOTE.replace("\n", "  \n").encode(),
        NOTE.replace("Müller", "\x1b[32mMüller\x1b[0m").encode(),
        NOTE.replace("\n", "\r\n").encode(),
        NOTE.replace("\n", "\r").encode(),
        NOTE.replace("ü", "u\u0308").encode(),
        ("\n\n" + NOTE.replace("---\n", "--- \n")).encode(),
    ],
)
def test_a_note_reads_the_same_however_it_was_saved(saved):
    assert parse_note(saved) == parse_note(NOTE.encode())


def test_a_windows_code_page_is_read_and_the_guess_is_named():
    note = parse_note(NOTE.encode("cp1252"))
    assert note.body == parse_note(NOTE.encode()).body
    assert "windows-1252" in note.warnings[0]


def test_frontmatter_values_stay_as_typed():
    text = "---\ncountry: no\nid: 007\nv: 1.10\nup: [[Home]]\nA:\n\tb: c\nnothing:\n---\n"
    fields = parse_note(text.encode()).frontmatter.fields
    assert fields == {"country": ["no"], "id": ["007"], "v": ["1.10"], "up": ["[[Home]]"], "a.b": ["c"]}


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("---\ntags: a, B\n---\n", ["a", "b"]),
        ("---\ntag: #a #b\n---\n", ["a", "b"]),
        ('---\n{"tags": ["a"]}\n---\n', ["a"]),
        ("#a/b, #日本語 #2024 #y2k (#c) **#d**", ["a/b", "日本語", "y2k", "c", "d"]),
        ("# Heading\n`#code` http://x.org/#frag [[A#b]] [x](#anchor)\n```\n#include\n```\n", []),
    ],
)
def test_tags(text, tags):
    assert parse_note(text.encode()).tags == tags


def test_links_read_as_their_labels_and_embeds_are_not_expanded():
    note = parse_note(b"[[A|one]] [[Dir/B#Part]] ![[C]] [four](My%20D.md) `[[code]]` %%hidden\ntoo%%")
    assert note.body == "one Dir/B > Part C four `[[code]]`"
    assert note.links == ["a", "dir/b", "c", "my d"]


def test_a_pasted_picture_is_not_text():
    assert parse_note(b"![plot](data:image/png;base64," + b"QUJD" * 1000 + b")").body == "![plot]()"


def test_broken_yaml_warns_and_loses_no_text():
    note = parse_note(b"---\ntitle: a: b\n---\nBody")
    assert "title: a: b" in note.body
    assert "line 2" in note.warnings[0]


@pytest.mark.parametrize(
    "block",
    [
        "a: " + "[" * 100_000,
        "a: &a [x,x,x,x,x,x,x,x,x]\n"
        + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefg", "bcdefgh", strict=True)),
        "a: &a [*a]",
    ],
    ids=["deep", "aliases", "loop"],
)
def test_frontmatter_past_the_limits_is_refused_and_the_note_kept(block):
    note = parse_note(f"---\n{block}\n---\nBody".encode())
    assert note.body.endswith("Body")
    assert "more than" in note.warnings[0]


@given(st.text("-:[]{}#%`|!&*\"' \n\tab"))
def test_any_text_parses(text):
    assert parse_note(f"---\n{text}\n---\nend".encode()).body.endswith("end")


def test_a_picture_is_not_a_note():
    with pytest.raises(UnreadableError, match="not a text file"):
        parse_note(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")


@pytest.mark.parametrize(
    ("path", "private"),
    [
        ("/v/private/a.md", True),
        ("/v/projects/Private/deep/a.pdf", True),
        ("/v/work/hr/a.md", True),
        ("/private/tmp/v/private/a.md", True),
        ("/private/tmp/v/a.md", False),
        ("/private/var/v/a.md", False),
        ("/private/notes/a.md", True),
        ("/v/hr/a.md", False),
        ("/v/private-equity/a.md", False),
        ("/v/private.md", False),
    ],
)
def test_private_folders(path, private):
    assert in_private_folder(path, ("private", "Work/HR"), path) is private


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("---\nprivate: true\n---\n", True),
        ("---\nPrivate: 'Yes'\n---\n", True),
        ("---\nprivate: true\nprivate: false\n---\n", True),
        ("---\nprivate:true\n---\n", True),
        ("---\nprivate: true\nno closing line", True),
        ("---\ntags: [private\n---\n", True),
        ("---\ntags:\n  - #private\n---\n", True),
        ("text #Private/health", True),
        ("%% #private %% text", True),
        ("---\nprivate: false\n---\n", False),
        ("---\ntitle: a: b\n---\nprivate thoughts", False),
        ("#private-equity `#private`", False),
    ],
)
def test_private_notes(text, private):
    assert declares_private(parse_note(text.encode())) is private
