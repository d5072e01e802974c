"""Making real PDFs with figures and tables, in which each line is put at a known place."""

import pymupdf

from jarvis_pipeline.convert.printed.page import printed_page
from jarvis_pipeline.figures.extraction import read_figures
from tests.support.pdfs import FILLER

FONTS = {False: pymupdf.Font("tiro"), True: pymupdf.Font("tibo")}
YIELDS = [["Crop", "Yield", "Loss"], ["Wheat", "3.25", "0.4"], ["Barley", "2.75", "1.5"], ["Rye", "12.5", "0.25"]]


class Sheet:
    """An A4 page. Positions are in points, and the `y` of a text is its baseline."""

    def __init__(self, document, *, landscape=False):
        self.page = document.new_page(width=842 if landscape else 595, height=595 if landscape else 842)
        self._writer = pymupdf.TextWriter(self.page.rect)

    def text(self, x, y, text, *, size=8, bold=False):
        """Returns the place at which the text ends. What follows a `^` is raised."""
        base, _, raised = text.partition("^")
        _, end = self._writer.append((x, y), base, font=FONTS[bold], fontsize=size)
        if raised:
            _, end = self._writer.append((end.x, y - 0.35 * size), raised, font=FONTS[bold], fontsize=0.7 * size)
        return end.x

    def paragraph(self, y, *, x=72, width=450, lines=5, opening=""):
        words = (opening + " " + FILLER * lines).split()
        for number in range(lines):
            line = words.pop(0)
            while FONTS[False].text_length(f"{line} {words[0]}", 10) < width:
                line += " " + words.pop(0)
            self.text(x, y + 12 * number, line, size=10)

    def caption(self, y, label, *lines, x=72, size=8):
        end = self.text(x, y, label, size=size, bold=True)
        for number, line in enumerate(lines):
            if line:
                self.text(x if number else end + 3, y + 1.25 * size * number, line, size=size)

    def rule(self, y, left=72, right=400):
        self.page.draw_line((left, y), (right, y), width=0.5)

    def plot(self, box):
        frame = pymupdf.Rect(box)
        self.page.draw_rect(frame, color=None, fill=(0.8, 0.8, 1))
        self.page.draw_circle((frame.tl + frame.br) / 2, 10, color=None, fill=(1, 0, 0))

    def photograph(self, box):
        pixels = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8))
        pixels.clear_with(90)
        self.page.insert_image(box, pixmap=pixels, keep_proportion=False)

    def table(self, top, rows, *, x=72, column=110, rules="three", header_rows=1, step=13, align=0.0, size=8):
        """`rules` is `three`, `all` or `none`. `align` is from 0 for left to 1 for right. Cells may have lines."""
        right = x + column * len(rows[0])
        y = top
        for number, row in enumerate(rows):
            if rules == "all" or (rules == "three" and number in (0, header_rows)):
                self.rule(y, x, right)
            for index, cell in enumerate(row):
                for line_number, line in enumerate(cell.splitlines()):
                    spare = column - 12 - FONTS[False].text_length(line, size)
                    left = x + column * index + 2 + (align * spare if index else 0)
                    self.text(left, y + 0.7 * step + 1.15 * size * line_number, line, size=size)
            y += step + 1.15 * size * max(cell.count("\n") for cell in row)
        if rules != "none":
            self.rule(y, x, right)
        return y

    def finish(self):
        self._writer.write_text(self.page)


def figures_in(*drawings, turned=False):
    """Read a PDF with a page for each function, which is given a `Sheet`. `turned` sets it sideways on its page."""
    document = pymupdf.open()
    for draw in drawings:
        sheet = Sheet(document, landscape=turned)
        draw(sheet)
        sheet.finish()
    if turned:
        upright, document = document, pymupdf.open()
        for number in range(len(upright)):
            page = document.new_page()
            page.show_pdf_page(page.rect, upright, number, rotate=90)
    return read_figures(document, [printed_page(page) for page in document])


def table_between_paragraphs(rows, **style):
    def draw(sheet):
        sheet.paragraph(90)
        sheet.caption(180, "Table 1.", "Yields.")
        sheet.paragraph(sheet.table(188, rows, **style) + 26)

    (table,) = figures_in(draw)
    return table


def write_paper_with_table(path, rows):
    """One page: a table between paragraphs, and under them a plot with its caption."""
    document = pymupdf.open()
    sheet = Sheet(document)
    sheet.paragraph(90)
    sheet.caption(180, "Table 1.", "Yields of cereals on the heath.")
    end = sheet.table(188, rows)
    sheet.paragraph(end + 26)
    sheet.plot((72, end + 120, 300, end + 200))
    sheet.caption(end + 215, "Figure 1.", "Rainfall over the marsh in spring.")
    sheet.finish()
    document.save(path)
    return path
