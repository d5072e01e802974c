import datetime
import tarfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.model.documents import Pair, Role
from jarvis_pipeline.store.arrow import from_table, to_table
from jarvis_pipeline.store.keys import key_of, number_key, signature_of
from jarvis_pipeline.store.records import Annotation, Metadata
from scripts.make_stored_library import ROOT

MARK = Annotation(file="/z/a.pdf", page=2, type="Highlight", text="It glows", comment='it\'s "new"', order=4)
FIGURE = Annotation(page=3, type="Figure, described by a model", text="A curve.", order=1, role=Role.FIGURE)
SUMMARY = Annotation(page=None, type="Summary by a model", text="A summary.", role=Role.SUMMARY)
# The first release computed these. Libraries hold them, so none may ever be updated.
RELEASED = {
    "no text": (("",), "87ebda15e5e28b77d08060992e0c765b"),
    "note": (('It\'s "naïve"\n\\ \u00ad\x00 字',), "9a4eaba1155f56f25a6c6479ca36e24f"),
    "PDF": (([12, 0], ["runninghead", ""]), "5e2297aa3a01b6ce50b8f4c19f47086d"),
    "PDF without text": (([0], b"\x00'\xff"), "abdbda7fd3e8247c74e31d56ebe35cbe"),
    "reference": (("On Radium", None), "af0224af21484561cd122b15f56e05c9"),
    "content": ((1, "0a1b", "On Radium", ""), "0c576454b68e756ac5d9304c4566dcd5"),
    "note id": (("path", "/vault/Caf\udce9.md"), "bbc1dfba5461d93a3be369859a145a7b"),
    "paper id": (("doi:10.1234/ra", 0), "a35986051fcf80c6dbf3a94058b82a58"),
    "verdict": (("ollama:small", "Judge.", "2601.00001", "Title\nAbstract"), "dc883f33b27120433c002e21ffa07d21"),
    "marks in a file": (([Pair("/a.pdf", "0a1b.pdf")], [], "On Radium"), "1be9c72f727d859141c92a9a0b75d8d5"),
    "marks in Zotero": (([], [MARK], "On Radium"), "c525aadf6062cf16cbcb146481547c61"),
    "descriptions": (([], [FIGURE, SUMMARY], ""), "b303442cbe24fa4499504d130a168f4a"),
}


@dataclass(frozen=True, kw_only=True)
class LaterAnnotation(Annotation):
    pressure: float = 0.5
    replies: list[str] = field(default_factory=list)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_key_is_still_the_same(name):
    parts, key = RELEASED[name]
    assert key_of(*parts) == key


def test_released_page_and_vector_keys_are_still_the_same():
    assert number_key("Radium glows.", None) == 6335963715313526679
    assert number_key("On Radium\nIt glows") == 6924788706694147486


def test_the_stored_library_is_synced_without_converting_or_embedding(shelf, tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "gates" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    for path in shelf.home.user.rglob("*.json"):
        path.write_text(path.read_text().replace(str(ROOT), str(tmp_path)))
    shelf.set("summaries", "false")
    # The archive's last sync was a quick one, which left some chunks without vectors.
    unembedded = shelf.manifest.backlog.vectors
    work = shelf.sync()
    assert work["converted"] == 0
    assert work["chunked"] == 0
    assert work["embedded"] == unembedded


def test_a_new_field_changes_the_key_only_of_an_annotation_that_uses_it():
    later = LaterAnnotation(**vars(MARK))
    assert key_of(later) == key_of(MARK)
    assert key_of(replace(later, pressure=1.0)) != key_of(MARK)
    assert key_of(replace(later, replies=["Yes."])) != key_of(MARK)


def test_an_annotation_has_the_same_key_after_it_has_been_stored():
    marks = [MARK, FIGURE, SUMMARY]
    assert key_of(from_table(Annotation, to_table(Annotation, marks))) == key_of(marks)


@pytest.mark.parametrize("value", [Metadata(), [Metadata()], {"a"}, {"a": 1}, Path("a"), Role.BODY, object()])
def test_a_value_with_no_explicit_form_is_refused(value):
    with pytest.raises(TypeError, match="no form in a stored key"):
        key_of(value)


@given(st.text(), st.text())
def test_signatures_differ_exactly_when_a_nested_field_does(first, second):
    signatures = [signature_of({"a": Metadata(bibliography=[Pair("note", text)])}) for text in (first, second)]
    assert (signatures[0] == signatures[1]) == (first == second)


def test_a_signature_takes_sets_dates_and_undecodable_paths():
    day = datetime.date(2026, 1, 5)
    assert signature_of({0, 8}, day) == signature_of({8, 0}, day)
    assert signature_of(Path("Caf\udce9")) != signature_of(Path("Caf\udce8"))
