import json
import shutil

import bibtexparser
import pytest

from jarvis_pipeline.fetch.bibliographies.bibtex import read_bibtex
from jarvis_pipeline.fetch.bibliographies.file_fields import attachment_paths
from tests.support.pdfs import FILLER

BIB = r"""
@string{cr = "Comptes Rendus"}
@article{Curie:1898a,
  title = {On a {{New}} Substance: 50% of $\alpha$ \& R_2},
  author = {Curie, Marie and B{\'e}mont, Gustave and {Museum of Paris and London}},
  journal = cr # " de l'Acad{\'e}mie", date = {1898-12-26}, pages = {1215--1217},
  publisher = {Taylor {{\&} Francis},
  doi = {10.1234/radium\_1}, keywords = {Radium, ore}, groups = {Physics},
  file = {Full Text:files/radium.pdf:application/pdf;Snapshot:files/radium.html:text/html},
}
@misc{vaswani, title = {Attention}, eprint = {1706.03762}, abstract = {We propose quokkas.}, file = {gone.pdf}}
@book{broken, title = = }
"""


def test_every_real_export_is_read_whole(corpus):
    labels = [json.loads(line) for line in (corpus / "exports.jsonl").read_text().splitlines()]
    assert labels
    for label in labels:
        references, warnings = read_bibtex(corpus / "exports" / label["file"])
        assert len(references) == label["entries"]
        assert warnings == []


def test_a_real_export_attaches_to_the_real_paper(shelf, corpus):
    bib = shutil.copy(corpus / "exports" / "jabref-pdf-importer.bib", shelf.folder)
    shutil.copy(corpus / "papers" / "icse24-trace-links.pdf", shelf.folder / "Keim2024.pdf")
    shutil.copy(corpus / "papers" / "springer-emse-rest-rules.pdf", shelf.folder / "other name.pdf")
    report = shelf.pipeline("import", bib, "--json").json
    assert report["entries"] == 8
    assert report["attachments"] == 1
    assert len(report["missing_attachments"]) == 7
    held = {document.citation_key: document.holds for document in shelf.documents()}
    assert len(held) == 8
    assert sorted(key for key in held if held[key] == "full text") == ["Bogner2023RESTAPI", "Keim2024TraceLinks"]


def test_import_keeps_keys_names_what_is_missing_and_follows_the_file(shelf, tmp_path):
    shelf.pdf("../files/radium.pdf", [FILLER], title="Preliminary Draft About Ore")
    bib = tmp_path / "library.bib"
    bib.write_text(BIB)
    result = shelf.pipeline("import", bib)
    assert "1 attachment found, 1 missing" in result.out
    assert f"Missing attachment: {tmp_path}/gone.pdf" in result.err
    paper = shelf.query("show", "Curie:1898a", "--json").json
    assert paper["title"] == "On a New Substance: 50% of α & R_2"
    assert paper["authors"] == ["Marie Curie", "Gustave Bémont", "Museum of Paris and London"]
    assert paper["year"] == 1898
    assert paper["doi"] == "10.1234/radium_1"
    assert paper["tags"] == ["radium", "ore"]
    assert paper["origins"]["title"] == "bibtex"
    assert paper["properties"] == {"collection": ["Physics"]}
    assert shelf.search("quokkas")[0].holds == "abstract only"
    assert shelf.search("quokkas")[0].source == "https://arxiv.org/abs/1706.03762"
    shelf.sync()
    bib.write_text(BIB.replace("{{New}}", "Newer"))
    assert +shelf.sync() == {}
    assert shelf.search("newer substance")[0].doc_id == paper["doc_id"]
    count = len(shelf.documents())
    bib.unlink()
    shelf.quick()
    assert len(shelf.documents()) == count
    assert "Could not read" in shelf.manifest.problems[0]


def test_cite_prints_bibtex_that_reads_back_the_same(shelf, tmp_path):
    (tmp_path / "in.bib").write_text(BIB)
    shelf.pipeline("import", tmp_path / "in.bib")
    (tmp_path / "out.bib").write_text(text := shelf.query("cite", "Curie:1898a", "1706.03762").out)
    assert bibtexparser.parse_string(text).failed_blocks == []
    before, after = (read_bibtex(tmp_path / name)[0][0] for name in ("in.bib", "out.bib"))
    assert after.citation_key == before.citation_key
    assert after.metadata == before.metadata


def test_a_generated_key_survives_edits_and_a_namesake(shelf):
    options = {"title": "Radium and Its Rays", "byline": "Marie Curie", "front": "© 1903"}
    shelf.pdf("z.pdf", [FILLER], **options)
    shelf.quick()
    shelf.request("set-meta", shelf.document().doc_id, title=["An {unbalanced title\\"], year=["1904"])
    shelf.pdf("a.pdf", [FILLER * 2], **options)
    shelf.quick()
    entries = bibtexparser.parse_string(shelf.query("cite", "z.pdf", "a.pdf").out).entries
    assert [entry.key for entry in entries] == ["curie1903radium", "curie1903radium-2"]


@pytest.mark.parametrize(
    ("field", "paths"),
    [
        (":a.pdf:PDF;:b.epub:ePUB", ["/lib/a.pdf", "/lib/b.epub"]),
        ("/x/a, b.pdf;/x/Title: part.pdf", ["/x/a, b.pdf", "/x/Title: part.pdf"]),
        (r"Title\: part:/x/a\;b.pdf:application/pdf", ["/x/a;b.pdf"]),
        (r":C$\backslash$:/Users/M{\"{u}}ller{\_}1.pdf:pdf", ["C:/Users/Müller_1.pdf"]),
        (r"C:\Users\x\a.pdf", ["C:/Users/x/a.pdf"]),
        (r":https\://example.org/a.pdf:PDF", []),
    ],
)
def test_file_fields(field, paths, tmp_path):
    assert attachment_paths(field, type(tmp_path)("/lib/refs.bib"), []) == paths


def test_a_file_that_is_no_bibliography_is_refused_and_not_remembered(shelf):
    result = shelf.pipeline("import", shelf.note("x.bib", "just words"))
    assert result.code == 1
    assert "no BibTeX entries" in result.err
    assert [source["kind"] for source in shelf.pipeline("sources", "--json").json] == ["folder"]


def test_a_work_entered_twice_is_one_document_that_keeps_both_keys(shelf):
    entries = (f"@misc{{{key}, title = {{On Radium}}, doi = {{10.1234/ra}}}}" for key in ("first", "second"))
    shelf.pipeline("import", shelf.note("x.bib", "\n".join(entries)))
    cited = bibtexparser.parse_string(shelf.query("cite", "second", "first").out).entries
    assert len(shelf.documents()) == 1
    assert [entry.key for entry in cited] == ["second", "first"]
