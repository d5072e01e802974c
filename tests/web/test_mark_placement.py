"""Where a mark is put in a PDF that has changed since it was made."""

import pymupdf
import pytest

from jarvis_core.model.marks import Box, Mark
from jarvis_web.marks.anchoring import NewMark, anchored
from jarvis_web.marks.placement import OldMarks, placements
from tests.support.marks import selection, words_under
from tests.support.pdfs import FILLER, edit_pdf, rasterise, write_pdf

TRIAL = "In the first trial the treated mice lost 12% of their weight within a week of dosing."
OTHER = "Among the untreated control animals, 12% died before the study had come to its end."


def made(path, body):
    mark = Mark(text=body.get("text", ""), boxes=[Box(**box) for box in body["boxes"]], file_hash="")
    return anchored(NewMark(str(path), mark))


def placed(path, mark):
    (placement,) = placements(OldMarks(str(path), [mark]))
    return placement


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


@pytest.fixture
def path(tmp_path):
    return write_pdf(tmp_path / "paper.pdf", [paragraphs(TRIAL, OTHER)])


def test_a_short_mark_goes_to_the_occurrence_with_its_context(path):
    mark = made(path, selection(path, "12%", occurrence=slice(1)))
    write_pdf(path, [paragraphs(FILLER, OTHER), paragraphs(TRIAL)])
    assert [box.page for box in placed(path, mark).boxes] == [2]


@pytest.mark.parametrize(
    ("phrase", "pages"),
    [
        ("12%", [paragraphs(FILLER, OTHER)]),
        ("lost 12% of their weight within a week of dosing", [paragraphs(TRIAL.replace("12%", "1.2%"), OTHER)]),
        ("the treated mice", [paragraphs(FILLER, TRIAL), paragraphs(FILLER, TRIAL)]),
    ],
    ids=["only in another sentence", "a changed number", "in two like places"],
)
def test_in_doubt_a_mark_is_lost(path, phrase, pages):
    mark = made(path, selection(path, phrase, occurrence=slice(1)))
    write_pdf(path, pages)
    assert placed(path, mark).state == "lost"


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_mark_turns_with_a_page_that_is_rotated_and_cropped(path, degrees):
    def turn(document):
        document[0].set_cropbox(pymupdf.Rect(30, 50, 580, 700))
        document[0].set_rotation(degrees)

    before = made(path, selection(path, "treated mice lost"))
    edit_pdf(path, turn)
    body = selection(path, "treated mice lost")
    (box,) = placed(path, before).boxes
    assert vars(box) == pytest.approx(body["boxes"][0], abs=0.01)
    assert made(path, body).anchors == before.anchors


def test_a_mark_over_two_pages_keeps_both_parts_and_its_text_is_tidied(tmp_path):
    end, start = "ends with the news that the rats gained", "no weight at all during the fol-\nlowing month"
    pages = [f"{FILLER} It ends with the news that the rats gained", "no weight at all during the following month"]
    path = write_pdf(tmp_path / "paper.pdf", pages, head="Journal of Rats")
    boxes = selection(path, "ends with the news that the rats gained")["boxes"] + selection(path, pages[1], 2)["boxes"]
    mark = made(path, {"boxes": boxes, "text": f"{end}\n{start}"})
    assert mark.text == "ends with the news that the rats gained no weight at all during the following month"
    write_pdf(path, ["A cover.", " ".join(pages)])
    assert words_under(path, [vars(box) for box in placed(path, mark).boxes]) == mark.text


def test_a_note_on_a_place_moves_with_the_words_beside_it(path):
    (line,) = selection(path, "Among the untreated")["boxes"]
    mark = made(path, {"boxes": [line | {"left": 0.05, "width": 0.02}]})
    write_pdf(path, ["A cover.", paragraphs(FILLER, OTHER)])
    (box,) = placed(path, mark).boxes
    assert box.page == 2
    assert box.left == pytest.approx(0.05)
    assert box.top == pytest.approx(selection(path, "Among the untreated", 2)["boxes"][0]["top"], abs=0.002)


def test_a_mark_on_a_scan_stays_only_while_the_page_looks_the_same(path, tmp_path):
    scan = rasterise(path, tmp_path / "scan.pdf")
    mark = made(scan, {"boxes": selection(path, "treated mice")["boxes"]})
    edit_pdf(scan, lambda document: document[0].add_text_annot((100, 100), "Seen"))
    assert placed(scan, mark).state == "placed"
    rasterise(write_pdf(path, [FILLER]), scan)
    assert placed(scan, mark).state == "lost"
