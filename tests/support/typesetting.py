"""Setting small papers line by line, in columns, so that a test decides where each line falls."""

import re

import pymupdf

from jarvis_pipeline.convert.printed.page import printed_page
from jarvis_pipeline.references.extraction import read_references

FONTS = {False: pymupdf.Font("tiro"), True: pymupdf.Font("tibo")}
LEFT, WIDTH, TOP, GUTTER = 60, 480, 90, 18
FAMILIES = ("Abbott", "Baker", "Castro", "Dietrich", "Evans", "Fischer", "Garcia", "Huang", "Ivanov", "Jensen")
SUBJECTS = ("moss", "lichen", "ferns", "algae", "reeds", "ivy", "heather")


def reference(index):
    """A made-up reference. Those of the first seventy indexes differ."""
    return (
        f"{FAMILIES[index % 10]}, A. B., Miller, C. and Young, D. ({1950 + index}). Growth and decay of "
        f"{SUBJECTS[index % 7]} on slate roofs in wet and dry summers along the western coast. "
        f"Journal of Roof Ecology, {index + 20}, 101–119."
    )


def references(count):
    return [reference(index) for index in range(count)]


class Typesetter:
    """Text flows down each column and on to new pages. `^{12}` is raised, and a newline breaks the line."""

    def __init__(self, *, columns=1, bottom=740):
        self.columns = columns
        self.bottom = bottom
        self.pages = []
        self.new_page()

    @property
    def width(self):
        return (WIDTH - GUTTER * (self.columns - 1)) / self.columns

    @property
    def left(self):
        return LEFT + self.column * (self.width + GUTTER)

    def new_page(self):
        self.pages.append([])
        self.column = 0
        self.top = self.y = TOP

    def new_column(self):
        self.column += 1
        self.y = self.top
        if self.column == self.columns:
            self.new_page()

    def new_section(self, *, columns, top):
        """Go on lower down the same page, in another number of columns."""
        self.columns = columns
        self.column = 0
        self.top = self.y = top

    def place(self, x, y, text, *, size=9, bold=False):
        self.pages[-1].append((x, y, text, size, bold))

    def heading(self, text):
        self.y += 10
        self.paragraph(text, size=12, bold=True, after=4)

    def paragraph(self, text, *, size=10, bold=False, label=None, first=0, rest=0, after=6):
        """`first` and `rest` are the indents of the first line and of the others."""
        for number, line in enumerate(_wrapped(text, self.width - max(first, rest), size)):
            if self.y > self.bottom:
                self.new_column()
            if label and number == 0:
                self.place(self.left, self.y, label, size=size)
            self.place(self.left + (rest if number else first), self.y, line, size=size, bold=bold)
            self.y += 1.2 * size
        self.y += after

    def numbered(self, texts, form="[{}]", start=1):
        for number, text in enumerate(texts, start):
            self.paragraph(text, size=9, label=form.format(number), first=24, rest=24, after=0)

    def unnumbered(self, texts, *, first=0, rest=12, after=0):
        for text in texts:
            self.paragraph(text, size=9, first=first, rest=rest, after=after)

    def document(self, *, row_by_row=False):
        """With `row_by_row`, the PDF draws straight across the columns."""
        document = pymupdf.open()
        for placed in self.pages:
            page = document.new_page()
            writer = pymupdf.TextWriter(page.rect)
            for x, y, text, size, bold in sorted(placed, key=lambda item: item[1]) if row_by_row else placed:
                _write(writer, x, y, text, size, FONTS[bold])
            writer.write_text(page)
        return document

    def read(self, **options):
        return entries_of(self.document(**options))


def entries_of(document):
    return read_references([printed_page(page) for page in document])


def texts_of(entries):
    return [entry.text for entry in entries]


def _wrapped(text, width, size):
    for part in text.split("\n"):
        line = ""
        for word in part.split(" "):
            # No letter of the font is much wider, on average, than half its size.
            if line and 0.47 * size * len(f"{line} {word}") > width:
                yield line
                line = ""
            line = f"{line} {word}".lstrip()
        yield line


def _write(writer, x, y, text, size, font):
    for index, piece in enumerate(re.split(r"\^\{(.*?)\}", text)):
        is_raised = index % 2
        if piece:
            place = (x, y - 0.35 * size if is_raised else y)
            _, end = writer.append(place, piece, font=font, fontsize=0.65 * size if is_raised else size)
            x = end.x
