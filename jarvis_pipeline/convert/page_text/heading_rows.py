"""Telling the headings of a plain page from its body, by their type and their words."""

import re
from collections import Counter
from dataclasses import dataclass

from jarvis_pipeline.convert import headings
from jarvis_pipeline.convert.printed.paragraphs import is_finished
from jarvis_pipeline.convert.printed.rows import Row

LONGEST_HEADING = 4
"""In rows."""
_SECTION_NUMBER = re.compile(r"(?P<subsection>(?:\d{1,2}|[A-H])(?:\.\d{1,2})+)\.? |\d{1,2}\.? |[IVX]{1,4}\. ")
_NO_HEADING = re.compile(r"[=¼@©]|https?:|www\.|(?:[,;]| and)$|\bet al\b|\d[-–]\d+$|\(\d{4}\)|^Key ?words: |: \d")
_AUTHORS = re.compile(r"(?:\d+\. )?(?:\S+ ){1,3}[A-Z]{1,3}(?:[,:] |\. \d{4})|\S+, [A-Z]\.")


@dataclass(frozen=True)
class BodyType:
    """The type in which most of a page is set."""

    font: str
    size: float
    is_bold: bool

    @classmethod
    def of(cls, rows: list[Row]) -> "BodyType":
        lengths: Counter[BodyType] = Counter()
        for row in rows:
            for font in sorted(row.fonts):
                lengths[cls(font, round(row.size, 1), row.is_bold)] += len(row.text)
        return lengths.most_common(1)[0][0]

    def differs(self, row: Row) -> bool:
        """Whether the whole row is set off from the body, as a heading is."""
        is_other_font = self.font not in row.fonts and row.size > 0.75 * self.size
        return is_other_font or row.size > 1.12 * self.size or (row.is_bold and not self.is_bold)


def is_heading_edge(above: Row, below: Row, body: BodyType) -> bool:
    """Whether a heading may begin or end between two rows."""
    if below.text[0].islower() or _AUTHORS.match(above.text):
        return False
    if headings.looks_like_heading(above.text, alone=False):
        return True
    if not body.differs(below):
        return body.differs(above)
    if body.differs(above):
        return bool(_SECTION_NUMBER.match(below.text)) or not above.fonts & below.fonts
    return is_finished(above)


def is_heading(rows: list[Row], text: str, body: BodyType, *, leads_in: bool) -> bool:
    """`leads_in` says that it is one row between two gaps, above a paragraph."""
    if len(rows) > LONGEST_HEADING or len(text) >= 200 or _NO_HEADING.search(text) or _AUTHORS.match(text):
        return False
    if headings.looks_like_heading(text, alone=len(rows) == 1):
        return True
    number = _SECTION_NUMBER.match(text)
    name = text[number.end() :].lstrip("| ") if number else text.lstrip("■ ")
    is_subsection = bool(number and number["subsection"])
    is_wordy = sum(map(str.isalpha, name)) >= max(2, 0.45 * len(name))
    opens_well = name[:1].isalpha() and not (name[0].islower() and name[0].isascii())
    if not is_wordy or not opens_well:
        return False
    is_set_off = all(map(body.differs, rows))
    if name.endswith((".", "。")):
        return is_set_off and is_subsection
    if is_set_off:
        return True
    is_title_like = leads_in and len(name.split()) <= 8 and not re.search(r"[,.:;\d]", name)
    return len(rows) == 1 and (is_subsection or is_title_like or (name.isupper() and "." not in name))
