import pymupdf
import pytest

from jarvis_core.text.hyphens import unwrap
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert import pages as pages_stage
from jarvis_pipeline.convert.layout import assemble
from jarvis_pipeline.convert.tasks import convert_page
from tests.support.faults import crash_on_page_two, killed_once
from tests.support.pdfs import FILLER, edit_pdf, hang_on_page, rasterise


def test_chunks_know_their_page_and_section_and_lose_the_running_head(shelf):
    pages = [
        f"<h2>1 Introduction</h2><p>Lichens grow slowly. {FILLER * 3}</p>",
        f"<h2>2 Methods</h2><p>{FILLER * 2}</p><h3>2.1 Sampling sites</h3><p>We sampled gravestones. {FILLER * 2}</p>",
        f"Each churchyard was visited twice. {FILLER * 3}",
    ]
    path = shelf.pdf("a.pdf", pages, title="Lichens as Clocks", head="Bulletin of Slow Things, volume 12")
    with pymupdf.open(path) as original:
        assert "Bulletin" in original[1].get_text()
    for step in (shelf.quick, shelf.sync):
        step()
        places = [
            (hit.page, hit.section) for word in ("slowly", "gravestones", "churchyard") for hit in shelf.search(word, 1)
        ]
        assert places == [
            (1, "1 Introduction"),
            (2, "2 Methods > 2.1 Sampling sites"),
            (3, "2 Methods > 2.1 Sampling sites"),
        ]
        assert shelf.search('"Bulletin"') == []


def test_each_bad_file_is_named_once_with_its_reason_and_stops_nothing(shelf):
    good = shelf.pdf("good.pdf", [f"Quokkas. {FILLER}"] * 3)
    shelf.note("empty.pdf", b"")
    shelf.note("empty.md", " \n")
    shelf.note("cut.pdf", good.read_bytes()[:-700])
    shelf.note("page.pdf", "<!DOCTYPE html><html>Sign in</html>")
    shelf.note("picture.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    shelf.pdf("blank.pdf", [" "])
    edit_pdf(shelf.pdf("locked.pdf", [FILLER]), len, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    reasons = {
        "empty.pdf": "is empty",
        "empty.md": "is empty",
        "cut.pdf": "truncated",
        "page.pdf": "a web page, not a PDF",
        "picture.md": "not a text file",
        "blank.pdf": "no text",
        "locked.pdf": "encrypted",
    }
    first, second = shelf.pipeline("sync"), shelf.pipeline("sync")
    failed = {row["source"]: row["error"] for row in shelf.query("list", "--state", "failed", "--json").json}
    assert first.code == 0
    assert second.code == 0
    assert second.err == ""
    assert len(failed) == len(reasons)
    for name, reason in reasons.items():
        assert reason in failed[str(shelf.folder / name)]
        assert first.err.count(f"/{name}:") == 1
    assert shelf.found("quokkas")[0] == "good.pdf"
    assert shelf.pipeline("sync", "--retry", "--quick").err.count("Skipped") == len(reasons)


def test_a_page_that_hangs_the_reader_costs_only_that_page(shelf):
    hang_on_page(shelf.pdf("a.pdf", [f"Before. {FILLER}", "Lost.", f"Afterwards. {FILLER}"]), 2)
    shelf.sync()
    assert shelf.document().state == "complete"
    assert shelf.document().warning == "1 page could not be read (2)."
    assert shelf.search("afterwards")[0].page == 3


def test_a_page_that_crashes_layout_keeps_its_plain_text_until_retried(shelf, monkeypatch):
    shelf.pdf("a.pdf", [f"One. {FILLER}", f"Quokkas. {FILLER}", f"Three. {FILLER}"])
    monkeypatch.setattr(pages_stage, "convert_page", crash_on_page_two)
    shelf.sync()
    (failure,) = pages_stage.convert_pages(shelf.stage()).failures
    assert failure.page == 2
    assert failure.reason == "it crashed the reader"
    assert shelf.document().state == "complete"
    assert shelf.search("quokkas")[0].page == 2
    monkeypatch.setattr(pages_stage, "convert_page", convert_page)
    assert shelf.sync()["converted"] == 0
    assert shelf.sync(retry=True)["converted"] == 1


def test_a_job_whose_worker_is_killed_from_outside_gets_another_try(shelf, tmp_path):
    assert shelf.stage().workers.run_one(killed_once, tmp_path / "marker") == "done"


def test_plain_text_stands_where_layout_loses_much():
    assert (
        assemble(
            [("text", FILLER[:110])], f"{FILLER[:110]} Zebras graze far beyond those eastern hills, quite unaware.", ""
        )
        is None
    )


def test_a_sentence_that_layout_loses_is_put_back_and_its_spelling_mended():
    lost, kept = "Zebras graze beyond those hills.", f"A well-known figure shows it. {FILLER * 2}".strip()
    boxes = [("page-header", "Slow Things 12"), ("text", kept.replace("well-known fi", "wellknown \ufffd"))]
    assert assemble(boxes, f"{kept} {lost}", "Slow Things 12") == f"{kept}\n\n{lost}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pre-\ndiction", "prediction"),
        ("well-\nknown", "well-known"),
        ("SARS-\nCoV-2", "SARS-CoV-2"),
        ("pre-\nand post", "pre- and post"),
        ("aca\u00ad\ndemic", "academic"),
        ("機械\n学習", "機械学習"),
    ],
)
def test_line_ends_are_mended(text, expected):
    assert unwrap(text, {"well", "known"}) == expected


def test_a_scan_names_the_ocr_extra_and_is_read_once_that_is_installed(shelf, tmp_path, monkeypatch):
    original = shelf.pdf("../original.pdf", [f"Lichens colonise limestone gravestones first. {FILLER}"])
    rasterise(original, shelf.folder / "scan.pdf")
    with monkeypatch.context() as patch:
        patch.setattr(StageContext, "has_ocr", False)
        shelf.sync()
    assert shelf.document().state == "failed"
    assert "`ocr` extra" in shelf.document().error
    shelf.sync()
    assert shelf.document().state == "complete"
    assert [hit.page for hit in shelf.search('"colonise limestone gravestones"')] == [1]


def test_notes_and_opening_chunks_get_vectors_before_any_page_is_converted(shelf):
    shelf.pdf("a.pdf", [f"Page {number}. {FILLER * 8}" for number in ("one", "two", "three")])
    for number in range(110):
        shelf.note(f"{number}.md", f"Note {number}.")
    shelf.quick()
    work = shelf.slice()
    assert work["converted"] == 0
    assert work["embedded"] == 110 + 2


def test_a_document_is_complete_only_once_it_is_converted_and_embedded(shelf):
    shelf.pdf("a.pdf", [FILLER])
    shelf.note("b.md", "Text.")
    shelf.quick()
    assert [(document.state, document.waiting) for document in shelf.documents()] == [
        ("keyword", "conversion"),
        ("keyword", "embedding"),
    ]
    assert "waiting for conversion" in shelf.query("why", "a.pdf").out
    shelf.sync()
    assert {(document.state, document.waiting) for document in shelf.documents()} == {("complete", None)}
