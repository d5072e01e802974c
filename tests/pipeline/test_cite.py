"""What `cite` prints for the entries of a `.bib` file, a Zotero library or a service."""

import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jarvis_core.home.files import read_json, write_json
from jarvis_core.model.documents import Document, Pair
from jarvis_core.model.people import Person, names_of
from jarvis_core.model.sources import Source
from jarvis_pipeline.catalog.metadata import merge_metadata
from jarvis_pipeline.fetch.bibliographies import imports
from jarvis_pipeline.fetch.bibliographies.bibtex import read_bibtex
from jarvis_pipeline.fetch.bibliographies.zotero import read_zotero
from jarvis_pipeline.fetch.services.biorxiv import parse_details
from jarvis_pipeline.store.records import Metadata
from jarvis_query.evidence.bibtex import bibtex_entry
from tests.support.pdfs import FILLER
from tests.support.people import PEOPLE
from tests.support.server import Answer, expect_no_open_pdf
from tests.support.zotero import Zotero

BIB = r"""
@article{bogs,
  author = {Mu{\~n}oz Vega, {\'E}lia and Stone, Jr., Tom and van den Berg, Piet and {Upland Survey} and others},
  title = {Sorting {DNA} from H$_2$O in $O(n^2)$: 50% of R_2}, journal = {Bog Notes}, year = 2020, month = jul,
  url = {https://example.org/a_b}, file = {bogs.pdf}, keywords = {to read}, note = {See /home/ann/bogs.pdf},
}
@incollection{chapter, author = {Ruiz, Ana}, title = {Camels}, pages = {41--66}, crossref = {Book}}
@book{book, editor = {Berg, Ola}, title = {Old Roads}, edition = {2},
  doi = {10.1234/roads}, xdata = {press}, year = 2014}
@xdata{press, publisher = {Elm Press}, location = {Oslo}}
@patent{valve, author = {Lee, Ann}, title = {A Valve}, number = {US 123}, date = {1962-08-28}}
"""


def cited(metadata):
    merged = merge_metadata([metadata], {}, {})
    copied = ("authors", "year", "doi", "arxiv_id", "bibliography", "people", "editors", "latex")
    fields = {name: getattr(merged.metadata, name) for name in copied}
    placed = {"doc_id": "key", "kind": "paper", "source": "/a.pdf", "visibility": "public"}
    return bibtex_entry(Document(title=merged.title, origins=merged.origins, **placed, **fields))


def references(folder, text):
    (folder / "in.bib").write_text(text)
    return read_bibtex(folder / "in.bib")[0]


def lines_of(entry):
    return [line.strip().removesuffix(",") for line in entry.splitlines()]


def test_an_imported_file_comes_out_with_what_went_in(shelf):
    shelf.pdf("bogs.pdf", [FILLER])
    shelf.pipeline("import", shelf.note("library.bib", BIB))
    article, chapter, book, patent = (shelf.query("cite", key).out for key in ("bogs", "chapter", "book", "valve"))
    assert lines_of(article) == [
        "@article{bogs",
        r"title = {Sorting {DNA} from H$_2$O in $O(n^2)$: 50\% of R\_2}",
        r"author = {Muñoz Vega, {\'{E}}lia and Stone, Jr., Tom and van den Berg, Piet and {Upland Survey} and others}",
        "year = {2020}",
        "journal = {Bog Notes}",
        "month = jul",
        "url = {https://example.org/a_b}",
        "}",
    ]
    assert lines_of(chapter) == [
        "@incollection{chapter",
        "title = {Camels}",
        "author = {Ruiz, Ana}",
        "editor = {Berg, Ola}",
        "year = {2014}",
        "booktitle = {Old Roads}",
        "pages = {41--66}",
        "edition = {2}",
        "publisher = {Elm Press}",
        "address = {Oslo}",
        "}",
    ]
    assert "editor = {Berg, Ola}" in book
    assert "author" not in book
    assert patent.startswith("@patent{")
    assert "number = {US 123}" in patent
    assert "date = {1962-08-28}" in patent
    assert len(shelf.documents()) == 4
    shown = shelf.query("show", "chapter", "--json").json
    assert shown["venue"] == "Old Roads"
    assert shown["page_range"] == "41-66"
    assert shown["type"] == "incollection"
    assert shown["volume"] is None
    assert shown["outline"] is None
    assert "venue (bibtex): Old Roads" in shelf.query("show", "chapter").out


@pytest.mark.skipif(not shutil.which("bibtex"), reason="It needs TeX.")
def test_bibtex_abbreviates_the_names_and_latex_sets_the_result(tmp_path):
    entries = [cited(reference.metadata) for reference in references(tmp_path, BIB)]
    entries.append(cited(Metadata(title=r"\undefined{ $x^ & 5% #1", authors=[r"A\b {Lee"])))
    keyed = [entry.replace("{key,", f"{{key{number},") for number, entry in enumerate(entries)]
    (tmp_path / "out.bib").write_text("\n".join(keyed))
    body = r"\nocite{*}\bibliographystyle{abbrv}\bibliography{out}"
    (tmp_path / "main.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    latex = ["pdflatex", "-interaction=batchmode", "-draftmode", "main"]
    for command in (latex, ["bibtex", "main"], latex):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    printed = " ".join((tmp_path / "main.bbl").read_text().replace("~", " ").split())
    assert r"{\'{E}}. Muñoz Vega, T. Stone, Jr., P. van den Berg, {Upland Survey}, et al." in printed
    assert "Patent US 123" in printed


@pytest.mark.parametrize(
    ("written", "entry_type", "line"),
    [
        ("@thesis{a, type = {mathesis}, institution = {Oslo}}", "mastersthesis", "school = {Oslo}"),
        ("@thesis{a, type = {bathesis}}", "mastersthesis", "type = {Bachelor's thesis}"),
        ("@thesis{a, type = {Habilitation}}", "phdthesis", "type = {Habilitation}"),
        ("@report{a, institution = {CERN}}", "techreport", "institution = {CERN}"),
        ("@unpublished{a, note = {Draft}}", "unpublished", "note = {Draft}"),
        ("@article{a, year = {in press}}", "article", "year = {in press}"),
        (r"@article{a, journal = {\apj}}", "article", r"journal = {\apj}"),
        ("@inproceedings{a, address = {Oslo}, location = {Rome}}", "inproceedings", "address = {Oslo}"),
        ("@misc{a, author = {family=Meer, given=Jo, prefix=van, suffix=II}}", "misc", "author = {van Meer, II, Jo}"),
        ("@misc{a, author = {Lee, {-}}}", "misc", "author = {Lee, {-}}"),
        ("@misc{a, title = {A}, crossref = {b}} \n@misc{b, crossref = {a}, year = 1999}", "misc", "year = {1999}"),
        (r"@misc{a, title = {Costs of $5}}", "misc", r"title = {Costs of \$5}"),
        ('@preamble{"\\newcommand{\\mine}{}"}\n@misc{a, title = {\\mine Moss}}', "misc", "title = {{Moss}}"),
    ],
)
def test_an_entry_keeps_its_kind_and_its_fields(tmp_path, written, entry_type, line):
    entry = cited(references(tmp_path, written)[0].metadata)
    assert entry.startswith(f"@{entry_type}{{")
    assert line in lines_of(entry)


@pytest.mark.parametrize(
    "field",
    [
        "url = {file:///home/secret/a.pdf}",
        "url = {https://ann:secret@example.org/a}",
        r"howpublished = {\url{file:///secret/a.pdf}}",
        r"note = {C:\secret\a.pdf}",
        "keywords = {secret, private}",
        "annote = {secret}",
        r"title = {Moss \input{secret}}",
    ],
)
def test_what_is_local_or_personal_is_not_cited(tmp_path, field):
    (reference,) = references(tmp_path, f"@misc{{a, {field}}}")
    assert "secret" not in cited(reference.metadata)


def test_braces_nested_too_deeply_to_parse_leave_the_words(tmp_path):
    title = "{" * 3000 + r"\bf Moss" + "}" * 3000
    (reference,) = references(tmp_path, f"@misc{{a, title = {title}}}")
    assert reference.metadata.title == "Moss"


def test_an_entry_that_inherits_from_a_private_one_is_private(tmp_path):
    text = "@inbook{a, title = {Part}, crossref = {b}}\n@book{b, title = {Whole}, keywords = {private}}"
    chapter, _ = references(tmp_path, text)
    assert chapter.private


def test_a_citation_key_is_made_from_the_family_name_and_not_its_suffix(shelf):
    shelf.pdf("tides.pdf", [FILLER], title="Tides of the Northern Coast", byline="Robert Hale Jr. and Ann Lee")
    shelf.quick()
    assert shelf.document().citation_key.startswith("hale")


def test_a_bibliography_that_an_older_importer_read_is_read_again(shelf, monkeypatch):
    source = Source("bibtex", str(shelf.note("library.bib", BIB)))
    with monkeypatch.context() as older:
        older.setattr(imports, "_IMPORTER_VERSION", 2)
        imports.load_import(shelf.home, source)
    cache = imports.cache_path(shelf.home, source)
    write_json(cache, read_json(cache, dict, {}) | {"references": []})
    assert len(imports.load_import(shelf.home, source).references) == 4


def test_a_damaged_copy_of_a_bibliography_is_made_again(shelf):
    source = Source("bibtex", str(shelf.note("library.bib", BIB)))
    imported = imports.load_import(shelf.home, source)
    assert imports.load_import(shelf.home, source, reread=False) == imported
    imports.cache_path(shelf.home, source).write_bytes(b'{"source": \xff')
    assert imports.load_import(shelf.home, source) == imported


def test_zotero_gives_roles_organisations_and_the_kind_of_thesis(tmp_path):
    zotero = Zotero(tmp_path)
    zotero.execute("INSERT INTO itemTypes (itemTypeID, typeName) VALUES (30, 'thesis'), (31, 'patent')")
    for name in ("thesisType", "university", "patentNumber", "issueDate"):
        zotero.execute("INSERT INTO fields (fieldName) VALUES (?)", name)
    thesis = zotero.article("Moss", thesisType="M.Sc. thesis", university="Oslo", url="https://example.org/moss")
    patent = zotero.article("A Valve", patentNumber="US 123", issueDate="1962-08-28 August 28, 1962")
    zotero.execute("UPDATE items SET itemTypeID = iif(itemID = ?, 30, 31)", thesis)
    creators = [("Piet", "van den Berg", 0, 8), ("", "Hugging Face", 1, 8), ("Tom, Jr.", "Stone", 0, 10)]
    for number, (first, last, mode, role) in enumerate(creators):
        zotero.execute("INSERT INTO creators VALUES (?, ?, ?, ?)", number, first, last, mode)
        zotero.execute("INSERT INTO itemCreators VALUES (?, ?, ?, ?)", thesis, number, role, number)
    entries = {int(found.key[-8:]): lines_of(cited(found.metadata)) for found in read_zotero(zotero.database)}
    assert entries[thesis][0] == "@mastersthesis{key"
    assert "author = {van den Berg, Piet and {Hugging Face}}" in entries[thesis]
    assert "editor = {Stone, Jr., Tom}" in entries[thesis]
    assert "url = {https://example.org/moss}" in entries[thesis]
    assert "number = {US 123}" in entries[patent]
    assert "date = {1962-08-28}" in entries[patent]
    assert "year = {1962}" in entries[patent]


def test_crossref_gives_names_in_their_parts(shelf, server):
    authors = [{"given": "Ana", "family": "Muñoz Vega", "suffix": "III"}, {"name": "Hugging Face"}]
    editors = [{"given": "Piet", "family": "van den Berg"}]
    work = {"type": "monograph", "title": ["Lichens"], "author": authors, "editor": editors, "edition-number": "2"}
    server.expect("/works/10.1234/lichen", Answer(json.dumps({"message": work})))
    expect_no_open_pdf(server, "10.1234/lichen")
    shelf.request("add", "10.1234/lichen")
    entry = shelf.query("cite", "10.1234/lichen").out
    assert entry.startswith("@book{")
    assert "author = {Muñoz Vega, III, Ana and {Hugging Face}}" in entry
    assert "editor = {van den Berg, Piet}" in entry
    assert "edition = {2}" in entry


def test_biorxiv_gives_names_in_their_parts():
    row = {"doi": "10.1101/1", "authors": "Munoz Vega, A.; Consortium, The Moss", "date": "2020-01-01", "version": "1"}
    (preprint,) = parse_details(json.dumps({"collection": [row]}).encode(), "bioRxiv").preprints
    assert preprint.metadata.people == [
        Person(family="Munoz Vega", given="A."),
        Person(organisation="The Moss Consortium"),
    ]


_TEXT = st.lists(st.sampled_from([*r"\{}$&%#_^~<>@,= ", r"\input", "é", "Moss"]), max_size=12).map("".join)
_LATEX_PIECES = [r"$O(n^2)$", "{DNA}", r"\emph{in vivo}", r"{\"o}", r"\&", "50%", "a_b", r"$\{x\}$", "Moss"]


@settings(max_examples=50)
@given(authors=st.lists(PEOPLE, max_size=3), editors=st.lists(PEOPLE, max_size=2))
def test_people_come_back_from_an_entry_as_they_were(tmp_path_factory, authors, editors):
    entry = cited(Metadata(origin="bibtex", title="Moss", authors=names_of(authors), people=authors))
    edited = Metadata(origin="bibtex", title="Moss", editors=editors, bibliography=[Pair("type", "book")])
    authored_again, edited_again = references(tmp_path_factory.getbasetemp(), f"{entry}\n{cited(edited)}")
    assert authored_again.metadata.people == authors
    assert edited_again.metadata.editors == editors


@settings(max_examples=50)
@given(pieces=st.lists(st.sampled_from(_LATEX_PIECES), min_size=1, max_size=5))
def test_an_entry_reads_back_as_the_one_that_was_imported(tmp_path_factory, pieces):
    folder = tmp_path_factory.getbasetemp()
    text = " ".join(pieces)
    (first,) = references(folder, f"@article{{a, title = {{{text}}}, journal = {{{text}}}}}")
    (second,) = references(folder, cited(first.metadata))
    assert second.metadata.title == first.metadata.title
    assert second.metadata.bibliography == first.metadata.bibliography
    assert cited(second.metadata) == cited(first.metadata)


@given(text=_TEXT)
def test_text_from_a_page_never_becomes_a_command(text):
    entry = cited(Metadata(title=f"A {text}", authors=[text], bibliography=[Pair("journal", text)]))
    unescaped = re.sub(r"\\[&%$#_]|\\text(?:braceleft|braceright|backslash|ascii\w+|less|greater)\{\}|\\'", "", entry)
    assert not re.search(r"[\\$&%#_^~]", unescaped)
    assert entry.count("{") == entry.count("}")
