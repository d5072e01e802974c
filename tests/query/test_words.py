import json
from dataclasses import replace
from unittest import mock

import pytest

from jarvis_core.snapshot.manifest import MANIFEST, current_folder
from jarvis_core.text.analyser import Analyser
from jarvis_pipeline.index import keywords, publish
from jarvis_query.evidence.wording import has_quotation
from tests.support.shelf import Shelf

NOTES = {
    "cpp.md": "Rewrote the solver in C++17, with k-means++ for the clusters.",
    "plain.md": "The logger is plain C, and clusters by k-means.",
    "csharp.md": "The dashboard is written in C# by a student.",
    "fsharp.md": "# Notes on F#\n\nPipelines read well.",
    "chinese.md": "我们使用G++编译。",
    "cells.md": "Ca2+ enters CD4+ cells at a rate of x+y. See part b#methods. #immunology",
    "arabic.md": "ذَهَبَ الطَّالِبُ إِلَى ٱلْمَكْتَبَةِ صَبَاحًا.",
    "bare.md": "قرأت الكتـــاب أمس.",
    "hebrew.md": "בְּרֵאשִׁ֖ית בָּרָ֣א אֶת־הַשָּׁמַ֖יִם",
    "work.md": "यह काम है",
    "less.md": "यह कम है",
}


@pytest.fixture(scope="module")
def words(tmp_path_factory, session):
    made = Shelf(tmp_path_factory.mktemp("words"), session)
    for name, text in NOTES.items():
        made.note(name, text)
    made.note("R.md", "A language for statistics.")
    made.note("rsharp.md", "R# is an extension of the editor.")
    made.quick()
    return made


@pytest.mark.parametrize(
    ("phrase", "names"),
    [
        ("C++", {"cpp.md"}),
        ("solver in c++", {"cpp.md"}),
        ("C", {"plain.md"}),
        ("C#", {"csharp.md"}),
        ("C♯", {"csharp.md"}),
        ("F#", {"fsharp.md"}),
        ("g++", {"chinese.md"}),
        ("k-means++", {"cpp.md"}),
        ("k-means", {"cpp.md", "plain.md"}),
        ("Ca2", {"cells.md"}),
        ("CD4 cells", {"cells.md"}),
        ("x + y", {"cells.md"}),
        ("b methods", {"cells.md"}),
        ("immunology", {"cells.md"}),
    ],
)
def test_a_name_that_ends_in_signs_is_a_word_of_its_own(words, phrase, names):
    assert set(words.found(f'"{phrase}"')) == names


def test_a_name_with_signs_does_not_name_the_note_without_them(words):
    assert words.found("R#") == ["rsharp.md"]


def test_a_heading_keeps_the_sign_of_its_last_word(words):
    assert words.search("pipelines")[0].section == "Notes on F#"
    assert words.search("pipelines")[0].title == "Notes on F#"


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("المكتبة", "arabic.md"),
        ("الطالب الى المكتبة", "arabic.md"),
        ("الطَّالِب", "arabic.md"),
        ("الْكِتَابَ", "bare.md"),
        ("בראשית ברא", "hebrew.md"),
        ("השמים", "hebrew.md"),
        ("काम", "work.md"),
        ("कम", "less.md"),
    ],
)
def test_only_optional_vowel_marks_make_no_difference(words, phrase, name):
    assert words.found(f'"{phrase}"') == [name]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("C++", "in **C++**17,"),
        ("C#", "in **C#** by"),
        ("g++", "使用**G++**编译"),
        ("CD4", "**CD4**+ cells"),
        ("المكتبة", "**ٱلْمَكْتَبَةِ**"),
        ("השמים", "־**הַשָּׁמַ֖יִם**"),
        ("काम", "**काम**"),
    ],
)
def test_a_snippet_marks_the_whole_word(words, query, marked):
    assert marked in words.query("search", query).out


def test_a_quotation_needs_no_vowel_marks():
    assert has_quotation(NOTES["arabic.md"], "الطالب إلى المكتبة")


def test_show_around_tells_the_words_apart_as_search_does(words):
    assert words.query("show", "bare.md", "--around", "الكتاب").code == 0
    assert words.query("show", "csharp.md", "--around", "C++").code == 1


@pytest.fixture
def released(shelf):
    """A library whose keyword index the first analyser made, and whose manifest names none."""
    for name in ("cpp.md", "plain.md", "arabic.md"):
        shelf.note(name, NOTES[name])
    shelf.note("Learning C#.md", "A list of exercises.")
    shelf.limits = replace(shelf.limits, small=0, share=100)
    first = Analyser(version=1)
    with mock.patch.object(keywords, "ANALYSER", first), mock.patch.object(publish, "ANALYSER", first):
        shelf.sync()
    path = current_folder(shelf.home) / MANIFEST
    manifest = json.loads(path.read_text())
    del manifest["analyser"]
    path.write_text(json.dumps(manifest))
    return shelf


def test_an_older_index_answers_as_it_did(released):
    assert "cpp.md" in released.found('"solver in C++17"')
    assert released.found('"الطَّالِبُ"') == ["arabic.md"]
    assert released.search("learning C#")[0].score > 3


def test_the_next_sync_rebuilds_an_older_index_from_the_stored_chunks(released):
    assert +released.sync() == {}
    assert released.found('"C++"') == ["cpp.md"]
    assert released.found('"المكتبة"') == ["arabic.md"]
