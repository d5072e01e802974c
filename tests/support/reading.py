"""A paper with a little of everything that the reader shows, and the gestures of someone who reads it."""

import pymupdf
from playwright.sync_api import expect

from jarvis_core.model.sources import Source
from jarvis_pipeline.store.choices import changing_choices
from tests.support.citing_papers import DIET, ENTRIES, LACKING, paper
from tests.support.pdfs import FILLER, edit_pdf, rasterise, write_pdf
from tests.support.zotero import Zotero

TITLE = "<img src=x> Otters of the northern rivers"
ACROSS_COLUMNS = "Cubs leave the holt after ten weeks and follow their mother along the bank until the next spring."
SIDEWAYS = "Spraints were weighed on a kitchen scale."
CLAIM = "Otters avoid weirs in winter."
IN_ZOTERO = "Mink take the same prey."
_SCRIPT = "<</S/JavaScript/JS(app.alert('ran'); this.pageNum = 3;)>>"


def reading_library(shelf):
    """The survey's pages are printed as 101 to 105. The second has two columns, and the third is turned."""
    pages = [
        f"<p>{FILLER * 2}</p><p>They eat eels [1]. Their kin are widespread [2]. {CLAIM} {FILLER}</p>",
        "<p></p>",
        f"<p>{FILLER}</p><p>{SIDEWAYS}</p>",
        f"<p>{FILLER}</p><p><b>Figure 1.</b> Weirs along the river.</p>",
        f"<h3>References</h3><p>[1] {ENTRIES[DIET]}</p><p>[2] {ENTRIES[LACKING]}</p>",
    ]
    edit_pdf(shelf.pdf("survey.pdf", pages, title=TITLE, byline="Eva Novak and Tom Hale"), _finish_survey)
    paper(shelf, "diet.pdf", DIET)
    paragraphs = "\n\n".join(f"Day {day} brought rain." for day in range(60))
    shelf.note("Diary.md", f"{paragraphs}\n\nA heron stood on the weir. See [[survey.pdf]].")
    _add_zotero_item(shelf)
    shelf.sync()
    # A quick sync spares the time that reading the scan would take.
    rasterise(write_pdf(shelf.folder.parent / "typed.pdf", [FILLER]), shelf.folder / "scan.pdf")
    shelf.quick()
    return shelf


def _add_zotero_item(shelf):
    zotero = Zotero(shelf.folder.parent / "Zotero")
    attachment = zotero.pdf(zotero.article("Mink"), "mink.pdf", f"{FILLER} {IN_ZOTERO} {FILLER}")
    zotero.annotation(attachment, IN_ZOTERO, comment="Ask the warden")
    zotero.annotation(attachment, "three separate days")
    with changing_choices(shelf.home) as choices:
        choices.remember(Source("zotero", str(zotero.database)))


def _finish_survey(document):
    first_half, second_half = ACROSS_COLUMNS.split(" along ")
    document[1].insert_textbox((72, 90, 285, 760), FILLER * 2 + first_half, fontsize=11)
    document[1].insert_textbox((310, 90, 523, 760), f"along {second_half} {FILLER * 2}", fontsize=11)
    document[2].set_rotation(90)
    document.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": 101}])
    document.set_toc([[1, "Introduction", 1], [1, "Results", 4]])
    document.xref_set_key(document.pdf_catalog(), "OpenAction", _SCRIPT)
    document[0].insert_link({"kind": pymupdf.LINK_GOTO, "from": pymupdf.Rect(72, 40, 200, 60), "page": 3})


def sheet(page, number):
    return page.locator(f'.page[data-page-number="{number}"]')


def boxes_drawn(page, number, selector):
    """Where these elements lie on a page, in the form of a mark's boxes."""
    elements = sheet(page, number).locator(selector)
    expect(elements.first).to_be_in_viewport()
    measure = """elements => elements.map(element => {
        const box = element.getBoundingClientRect();
        const paper = element.closest(".page").querySelector(".canvasWrapper").getBoundingClientRect();
        const [left, top] = [(box.left - paper.left) / paper.width, (box.top - paper.top) / paper.height];
        return {left, top, width: box.width / paper.width, height: box.height / paper.height};
    })"""
    return [box | {"page": number} for box in elements.evaluate_all(measure)]


def drag_over(page, path, phrase, number=1):
    """Select a phrase with the mouse, at the place where another PDF reader finds it."""
    with pymupdf.open(path) as document:
        found = document[number - 1].search_for(phrase)
        width = document[number - 1].rect.width
    expect(sheet(page, number).locator(".page-overlay")).to_be_attached()
    paper_box = sheet(page, number).locator(".canvasWrapper").bounding_box()

    def move_to(x, line):
        scale = paper_box["width"] / width
        page.mouse.move(paper_box["x"] + x * scale, paper_box["y"] + (line.y0 + line.y1) / 2 * scale, steps=3)

    move_to(found[0].x0 + 1, found[0])
    page.mouse.down()
    move_to(found[-1].x1 - 0.5, found[-1])
    page.mouse.up()
