"""Importing and exporting BibTeX, CSL-JSON and RIS."""

import codecs
import json
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jarvis_core.errors import JarvisError
from jarvis_core.model.documents import Document, Pair
from jarvis_core.model.people import OTHERS, Person, names_of
from jarvis_core.model.sources import Source
from jarvis_core.privacy.gate import Gate
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.fetch.bibliographies.imports import load_import
from tests.support.api import client_of
from tests.support.exchange import documents_in, export, record_of, references_in
from tests.support.pdfs import FILLER, write_pdf
from tests.support.people import PEOPLE
from tests.support.processes import skip_outside_ci

SUFFIXES = (".bib", ".json", ".ris")
RIS = """Provider: Elm Press

TY  - JOUR
ID  - meer2020
AU  - van der Meer, Joost, Jr.
AU  - Upland Survey,, Inc.,
AU  - Muñoz EJ
T1  - Peat cores of <i>Sphagnum</i> bogs
      in the far north
JO  - Bog Notes
PY  - 2020
DA  - Jul 4
VL  - 12
IS  - 3
SP  - 41
EP  - 66
SN  - 1234-5678
DO  - https://doi.org/10.1234/bogs
AN  - 31234567
DB  - PubMed
KW  - Peat
Carbon, stored
L1  - files/bogs.pdf
N1  - Ask Ann about this
ER  -

TY  - CHAP
ID  - 17
AU  - Ruiz, Ana
A2  - Berg, Ola
TI  - Camels
T2  - Old Roads
PY  - 2014///
KW  - work/private
ER  -
"""
CSL = [
    {
        "id": "http://zotero.org/users/1/items/ABCD2345",
        "type": "article-journal",
        "title": "Peat cores of <i>Sphagnum</i> bogs in the far north",
        "author": [
            {"family": "Meer", "non-dropping-particle": "van der", "given": "Joost", "suffix": "Jr."},
            {"literal": "Upland Survey, Inc."},
            {"family": "Muñoz", "given": "EJ"},
        ],
        "container-title": "Bog Notes",
        "issued": {"date-parts": [["2020", 7, 4]]},
        "volume": 12,
        "issue": "3",
        "page": "41–66",
        "DOI": "10.1234/bogs",
        "note": "PMID: 31234567\nCitation Key: meer2020",
        "tags": [{"tag": "Peat"}, {"tag": "Carbon, stored"}],
        "file": "files/bogs.pdf",
    },
    {
        "id": 17,
        "type": "chapter",
        "title": "Camels",
        "author": [{"family": "Ruiz", "given": "Ana"}],
        "editor": [{"family": "Berg", "given": "Ola"}],
        "container-title": "Old Roads",
        "issued": {"raw": "2014"},
        "keyword": "work/private",
    },
]
TEXTS = {"refs.ris": RIS, "refs.json": json.dumps(CSL, indent=1, ensure_ascii=False)}
SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "dashes": lambda text: text.replace("  -", "  –").encode(),
    "pasted": lambda text: text.replace("  -", " -").replace("\n", " \n\n").encode(),
}
each_file = pytest.mark.parametrize("name", TEXTS)


def written(folder, name, content=None):
    content = TEXTS[name] if content is None else content
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def pandoc(*arguments, text=""):
    if not shutil.which("pandoc"):
        skip_outside_ci("pandoc is not installed")
    return subprocess.run(["pandoc", *arguments], input=text, capture_output=True, text=True, check=True)


@each_file
def test_a_managers_export_is_read_into_a_record(tmp_path, name):
    bogs, camels = documents_in(written(tmp_path, name))
    assert bogs.citation_key == "meer2020"
    assert bogs.title == "Peat cores of Sphagnum bogs in the far north"
    assert bogs.people == [
        Person(family="Meer", particle="van der", given="Joost", suffix="Jr."),
        Person(organisation="Upland Survey, Inc."),
        Person(family="Muñoz", given="EJ"),
    ]
    assert (bogs.venue, bogs.volume, bogs.issue, bogs.page_range) == ("Bog Notes", "12", "3", "41-66")
    assert bogs.doi == "10.1234/bogs"
    assert bogs.pmid == "31234567"
    assert {pair.key: pair.value for pair in bogs.bibliography}["date"] == "2020-07-04"
    assert "note" not in [pair.key for pair in bogs.bibliography]
    assert bogs.tags == ["peat", "carbon, stored"]
    assert bogs.files == [str(tmp_path / "files" / "bogs.pdf")]
    assert camels.citation_key is None
    assert camels.type == "incollection"
    assert camels.editors == [Person(family="Berg", given="Ola")]
    assert camels.year == 2014


@each_file
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_is_read_the_same(tmp_path, name, form):
    clean = documents_in(written(tmp_path, name))
    assert documents_in(written(tmp_path, name, SAVED_AS[form](TEXTS[name]))) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("refs.json", '[{"title": "Bogs"', "it is not JSON (line 1"),
        ("refs.json", '{"name": "left-pad"}', "it has no CSL items"),
        ("refs.json", '{"items": [{"itemType": "book"}]}', "Zotero's own JSON"),
        ("refs.json", "[" * 100_000, "nested too deep"),
        ("refs.ris", "@article{bogs, title = {Bogs}}", "it has no whole RIS record"),
        ("refs.ris", "", "it has no whole RIS record"),
    ],
    ids=range(6),
)
def test_a_file_that_is_something_else_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(JarvisError) as refusal:
        references_in(written(tmp_path, name, content))
    assert cause in str(refusal.value)


@each_file
def test_an_export_that_is_cut_short_keeps_what_it_held(shelf, tmp_path, name):
    source = Source("ris" if name.endswith("ris") else "csl-json", str(written(tmp_path, name)))
    whole = load_import(shelf.home, source)
    written(tmp_path, name, TEXTS[name].partition("Camels")[0])
    cut = load_import(shelf.home, source)
    assert [reference.metadata for reference in cut.references] == [ref.metadata for ref in whole.references]
    assert cut.problem


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["family", "date-parts", "bibtex"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.dictionaries(st.sampled_from([*CSL[0], "custom", "keyword", "URL"]), _JSON))
def test_a_value_of_any_shape_leaves_the_item_readable(tmp_path_factory, values):
    path = written(tmp_path_factory.getbasetemp(), "odd.json", json.dumps([values | {"title": "Bogs"}]))
    assert [document.title for document in documents_in(path)] == ["Bogs"]


@settings(max_examples=40)
@given(st.lists(PEOPLE, min_size=1, max_size=3), st.booleans(), st.sampled_from(SUFFIXES))
def test_people_and_odd_text_survive_a_round_trip(tmp_path_factory, people, is_cut_short, suffix):
    people = [*people, OTHERS] if is_cut_short else people
    title = r"50% of {R_2} < 3 & C:\temp ER  - $x^2$"
    placed = {"doc_id": "0" * 12, "kind": "paper", "source": "/a.pdf", "visibility": "private"}
    document = Document(title=title, people=people, authors=names_of(people), citation_key="2020", **placed)
    (again,) = documents_in(export([document], tmp_path_factory.getbasetemp() / f"people{suffix}"))
    assert record_of(again) == record_of(
        replace(document, title=" ".join(title.split()), type="misc", tags=["private"])
    )


def test_each_real_export_survives_every_format_and_pandoc_accepts_it(corpus, tmp_path):
    files = sorted((corpus / "exports").glob("*.bib"))
    documents = [document for path in files for document in documents_in(path)]
    assert len(documents) > 3_700
    for suffix in SUFFIXES:
        again = documents_in(export(documents, tmp_path / f"all{suffix}"))
        assert list(map(record_of, again)) == list(map(record_of, documents)), suffix
    # Formatting them all takes pandoc long, so it formats a sample that has every type.
    sample = [*documents[::50], *{document.type: document for document in documents}.values()]
    for suffix in (".bib", ".json"):
        path = export(sample, tmp_path / f"sample{suffix}")
        cited = " ".join(f"[@{{{document.citation_key}}}]" for document in sample)
        assert pandoc("--citeproc", "--bibliography", path, "--to", "plain", text=cited).stderr == ""


@each_file
def test_an_import_attaches_files_honours_private_tags_and_can_be_cited(shelf, tmp_path, name):
    pdf = write_pdf(tmp_path / "files" / "bogs.pdf", [FILLER])
    path = written(tmp_path, name)
    assert shelf.pipeline("import", path, "--json").json == {"entries": 2, "attachments": 1, "missing_attachments": []}
    camels, bogs = shelf.documents()
    assert bogs.source == str(pdf)
    assert bogs.visibility == "public"
    assert camels.visibility == "private"

    assert [item["id"] for item in shelf.query("cite", "--tag", "peat", "--format", "csl-json").json] == ["meer2020"]
    assert shelf.query("cite", "--all", "--format", "ris").out.count("ER  - ") == 2
    assert "keywords = {work/private}" in shelf.query("cite", "--all").out
    assert "keywords" not in shelf.query("cite", "meer2020").out
    assert str(tmp_path) not in shelf.query("cite", "--all").out
    assert f"L1  - {pdf.as_uri()}" in shelf.query("cite", "meer2020", "--format", "ris", "--files").out

    gate = Gate(shelf.home, load_settings(shelf.home))
    written(tmp_path, name, TEXTS[name].replace("Camels", "Dromedaries"))
    assert gate.passes(bogs)
    written(tmp_path, name, TEXTS[name].replace("Carbon, stored", "private"))
    assert not gate.passes(bogs)


def test_cite_says_what_is_wrong_with_its_arguments(bakery):
    assert "Give one or more DOC" in bakery.query("cite").err
    assert "Give one or more DOC" in bakery.query("cite", "dough.pdf", "--all").err
    assert "Choose from bibtex, csl-json, ris" in bakery.query("cite", "--all", "--format", "xml").err
    assert "No paper matches" in bakery.query("cite", "--tag", "kit").err


def test_the_web_app_imports_an_upload_once_and_exports_what_it_lists(shelf):
    with client_of(shelf.home) as web:
        for _ in range(2):
            assert web.put("uploads?name=refs.ris&private=true", content=RIS.encode()).status_code == 200
        shelf.quick()
        camels, _ = shelf.documents()
        assert {document.visibility for document in shelf.documents()} == {"private"}
        assert [source["kind"] for source in web.get("sources").json()] == ["folder", "ris"]
        assert [item["id"] for item in web.post("exports/csl-json?tag=peat", json={}).json()] == ["meer2020"]
        assert "TI  - Camels" in web.post("exports/ris", json={"doc_ids": [camels.doc_id]}).text
        assert web.post("exports/ris?tag=none", json={}).status_code == 400


def ris_record(**lines):
    tags = {"TY": "JOUR", "TI": "Confidential survey of upland bogs", "AU": "Lee, Min", "PY": "2017"} | lines
    return "".join(f"{tag}  - {value}\n" for tag, value in tags.items()) + "ER  - \n"


def test_a_corrected_ris_record_stays_the_same_private_document(shelf, tmp_path):
    path = written(tmp_path, "refs.ris", ris_record(TI="Confidential survey of uplnad bogs in the far north"))
    shelf.pipeline("import", path)
    doc_id = shelf.document().doc_id
    shelf.request("set-meta", doc_id, private=["true"])
    corrections = {}
    for tag, value in (
        ("TI", "Confidential survey of upland bogs in the far north"),
        ("PY", 2018),
        ("DO", "10.1234/b"),
    ):
        corrections[tag] = value
        written(tmp_path, "refs.ris", ris_record(**corrections))
        shelf.quick()
        assert shelf.document().doc_id == doc_id
        assert shelf.document().visibility == "private"


def test_another_record_with_the_same_id_takes_nothing_from_the_first(shelf, tmp_path):
    first = ris_record(ID="Lee2017", DO="10.1234/a")
    other = ris_record(ID="Lee2017", DO="10.1234/b", TI="Camels of the Gobi")
    shelf.pipeline("import", written(tmp_path, "refs.ris", first))
    before = shelf.document()
    written(tmp_path, "refs.ris", other + first)
    shelf.quick()
    (now,) = (document for document in shelf.documents() if document.doi == "10.1234/a")
    assert now.doc_id == before.doc_id
    assert now.citation_key == "Lee2017"
    written(tmp_path, "refs.ris", other)
    shelf.quick()
    assert shelf.document().doc_id != before.doc_id


@pytest.mark.parametrize(
    ("lines", "field", "expected"),
    [
        ({"C7": "e0207"}, "page_range", "e0207"),
        ({"DB": "Scopus", "C2": "31234567"}, "pmid", "31234567"),
        ({"DB": "Embase, Medline", "AN": "2011223344"}, "pmid", None),
        ({"TY": "CONF", "T2": "The meeting", "C3": "Proceedings"}, "venue", "Proceedings"),
        ({"ET": "2018/06/08"}, "bibliography", [Pair("type", "article")]),
        ({"AU": "WANG Y"}, "people", [Person(family="WANG", given="Y")]),
        ({"AB": "We took\nT1 - weighted scans."}, "abstract", "We took T1 - weighted scans."),
    ],
)
def test_ris_is_read_as_databases_write_it(tmp_path, lines, field, expected):
    (document,) = documents_in(written(tmp_path, "refs.ris", ris_record(**lines)))
    assert getattr(document, field) == expected
