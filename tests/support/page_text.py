"""Converting the pages of a PDF that a test has built."""

import pymupdf

from jarvis_pipeline.convert.formats import pdf
from jarvis_pipeline.convert.page_text.conversion import page_markdown
from tests.support.pdfs import FILLER
from tests.support.typesetting import Typesetter


def converted(document):
    """The Markdown of each page, or None where its plain text stands."""
    data = document.tobytes()
    reading = pdf.read(data, (), lambda _: None)
    pages = zip(pymupdf.open(stream=data), reading.texts, reading.margins, strict=True)
    return [page_markdown(page, plain, margins) for page, plain, margins in pages]


def after_first_page(**layout):
    """A typesetter at the top of a second page."""
    setter = Typesetter(**layout)
    setter.y = 300
    setter.paragraph(FILLER)
    setter.new_page()
    return setter
