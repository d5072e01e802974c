"""Splitting a paper's running text into sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from jarvis_pipeline.convert.printed.line_ends import LineJoiner
from jarvis_pipeline.convert.printed.paragraphs import paragraphs
from jarvis_pipeline.convert.printed.raised import LOWER, RAISE, with_whole_marks
from jarvis_pipeline.convert.printed.rows import Row

_LONGEST = 1500
"""Text that runs for more characters than this without a full stop is a table or the like, and is cut."""
# A citation that follows the full stop belongs to the sentence before it.
_END = re.compile(
    rf"[.!?][”’\")]{{0,2}}(?: ?{RAISE}[^{LOWER}]{{1,60}}{LOWER}| ?\[[\d,–\- ]{{1,60}}\]\.?)? (?=[“‘\"(\[{RAISE}]?(\w))"
)
_ABBREVIATION = re.compile(
    r"(?<![^\W\d_])(?:e\. ?g|i\. ?e|cf|vs|viz|ca|approx|resp|Figs?|Eqs?|Eqn|[Rr]efs?|Tab|Sect?|Ch|Suppl|Nos?|Vol|pp?"
    r"|Dr|Prof|Mrs?|Ms|St|Jr|var|subsp|ssp|syn|cv|U\.S|U\.K)$"
)
_INITIAL = re.compile(r"(?:^|[(.]|[a-z,;] )[A-Z]$")
_SHORT_WORD = re.compile(r"\b[A-Za-z]{1,3}$")
_BRACKETED_OPENER = re.compile(r"\([A-Za-z]\)|\[\d+\] (?!and )[a-z]")
_SENTENCE_OPENER = re.compile(r"(?:The|This|These|It|In|We|A|An|However|For|Our|There|Thus|As|To|Its|They|Although)\b")


@dataclass(frozen=True)
class Sentence:
    marked_text: str
    first_page: int
    last_page: int
    page_break: int
    """Where in the text its last page begins."""

    def page_at(self, offset: int) -> int:
        return self.last_page if offset >= self.page_break else self.first_page


def sentences_of(rows: list[Row], joiner: LineJoiner) -> list[Sentence]:
    sentences = []
    for paragraph in paragraphs(rows):
        pieces = joiner.pieces([row.marked_text for row in paragraph])
        offsets = [0, *accumulate(map(len, pieces[:-1]))]
        text = "".join(pieces)
        for start, end in _spans(text):
            first = bisect_right(offsets, start) - 1
            last = bisect_right(offsets, end - 1) - 1
            page = paragraph[last].page
            turn = next(index for index in range(first, last + 1) if paragraph[index].page == page)
            marked_text = with_whole_marks(text[start:end]).rstrip()
            sentences.append(Sentence(marked_text, paragraph[first].page, page, offsets[turn] - start))
    return sentences


def _spans(text: str) -> Iterator[tuple[int, int]]:
    ends = [found.end() for found in _END.finditer(text) if _ends_sentence(found)]
    for start, end in pairwise([0, *ends, len(text)]):
        while end - start > _LONGEST:
            cut = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST) + 1 or start + _LONGEST
            yield start, cut
            start = cut
        if start < end:
            yield start, end


def _ends_sentence(found: re.Match[str]) -> bool:
    text = found.string
    before = text[max(found.start() - 12, 0) : found.start()]
    after = text[found.end() : found.end() + 12]
    if "a" <= found[1] <= "z" or _ABBREVIATION.search(before) or _is_in_parentheses(text, found.end()):
        return False
    if found[1].isdigit() and after[0] != RAISE and _SHORT_WORD.search(before) and len(found[0]) == 2:
        return False
    is_bare_stop = len(found[0]) == 2
    if before.endswith((" al", " sp", " spp", " etc", " Inc", " Ltd", " Co")):
        return after[0].isupper() and (not is_bare_stop or bool(_SENTENCE_OPENER.match(after)))
    if is_bare_stop and _INITIAL.search(before):
        return bool(_SENTENCE_OPENER.match(after))
    return after[0] not in "([" or bool(_BRACKETED_OPENER.match(after))


def _is_in_parentheses(text: str, offset: int) -> bool:
    before = text[max(offset - 80, 0) : offset]
    closing, found, _ = text[offset : offset + 80].partition(")")
    return before.rfind("(") > before.rfind(")") and bool(found) and "(" not in closing
