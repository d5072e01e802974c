"""A PDF's outline: its bookmarks where they are sound, or else the headings that its type shows."""

import re
from dataclasses import replace

import pymupdf

from jarvis_core.model.documents import Heading
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert.metadata.paper_text import PaperText
from jarvis_pipeline.convert.metadata.styled_headings import CAPTION, PageStyles, styled_headings

MAX_HEADINGS = 300
MAX_TITLE_LENGTH = 200
_MAX_LEVEL = 6
# Word's anchors, a scanner's page list, and the names of files that were joined.
_MECHANICAL = re.compile(
    r"_\w*|\w*_\w*|bookmark ?\d*|(?:page|slide|seite|blank page)\W*\d*|.*\.(?:pdf|docx?|tiff?|jpe?g|png|eps|ps)|"
    r"[\W\d]*|[a-z]{1,8}\d+|untitled|description|outline placeholder",
    re.I,
)


def read_bookmarks(document: pymupdf.Document) -> list[Heading]:
    """The bookmarks that name sections, or none if they are too few or most were made by a machine."""
    try:
        entries = document.get_toc()
    except (RuntimeError, ValueError, TypeError, pymupdf.mupdf.FzErrorBase):
        return []
    listed = [Heading(level, one_line(title.replace("\ufeff", "")), page) for level, title, page in entries]
    sections = [bookmark for bookmark in listed if not CAPTION.match(bookmark.title)]
    sound = [
        bookmark
        for bookmark in sections
        if 1 <= bookmark.page <= document.page_count and not _MECHANICAL.fullmatch(bookmark.title)
    ]
    all_lead_to_one_page = document.page_count > 3 and len({bookmark.page for bookmark in sound}) == 1
    return [] if len(sound) < max(2, len(sections) / 2) or all_lead_to_one_page else sound


def outline(bookmarks: list[Heading], styles: list[PageStyles], paper: PaperText, title: str | None) -> list[Heading]:
    """The outline without the paper's own title, in at most MAX_HEADINGS lines. The deepest levels go first."""
    plain_title = squash(title or "")
    found = bookmarks or styled_headings(styles, paper.margins, plain_title)
    headings = _with_levels_from_one([heading for heading in found if not _is_title(heading, plain_title)])
    deepest = _MAX_LEVEL
    while deepest > 1 and sum(heading.level <= deepest for heading in headings) > MAX_HEADINGS:
        deepest -= 1
    kept = [heading for heading in headings if heading.level <= deepest][:MAX_HEADINGS]
    return [replace(heading, title=heading.title[:MAX_TITLE_LENGTH]) for heading in kept]


def _is_title(heading: Heading, plain_title: str) -> bool:
    letters = squash(heading.title)
    begins_alike = len(letters) >= 30 and letters[:30] == plain_title[:30]
    return heading.page <= 3 and (letters == plain_title or begins_alike)


def _with_levels_from_one(headings: list[Heading]) -> list[Heading]:
    """Renumber the levels, so that each heading is one level below the one that it comes under."""
    open_levels: list[int] = []
    renumbered = []
    for heading in headings:
        open_levels = [level for level in open_levels if level < heading.level] + [heading.level]
        renumbered.append(replace(heading, level=len(open_levels)))
    return renumbered
