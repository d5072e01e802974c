"""Finding quotations in a claim, and in the text that it cites."""

import re
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate

from jarvis_core.text.analyser import fold_vowels
from jarvis_query.evidence.typography import plain

_WITHIN = r"(?:(?!\n\s*\n)[^{}]){{1,2000}}"
QUOTATION = re.compile(
    rf"[“„]({_WITHIN.format('“”„')})[”“]|(?<!\d)\"({_WITHIN.format(chr(34))})\"|«({_WITHIN.format('«»')})»"
    r"|(?<![\w'’])['‘](?=\w)((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,500})['’](?!\w)"
)
_LEFT_OUT = re.compile(r"\.\s?\.\s?\.|…|\[[^\]]{0,40}\]")
_MARKUP = re.compile(r"</?(?:sup|sub|br|u|mark)>")
# Digits are words of their own, since a footnote mark is often glued on.
_WORD = re.compile(r"\d{1,3}\.\d+|\d+|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_LONGEST_GAP = 600
"""How many letters an ellipsis may stand for. Words from all over a paper are no quotation."""


class _Letters:
    """A text's words run together, and where each begins or ends."""

    def __init__(self, text: str) -> None:
        words = _words(text)
        self._letters = "".join(words)
        self._edges = {0, *accumulate(map(len, words))}

    def has(self, pieces: list[str]) -> bool:
        ends = self._ends(pieces[0], 0, len(self._letters))
        for piece in pieces[1:]:
            later: set[int] = set()
            for end in ends:
                later |= self._ends(piece, end, end + _LONGEST_GAP + len(piece))
            ends = later
        return bool(ends)

    def _ends(self, piece: str, start: int, end: int) -> set[int]:
        ends = set()
        at = self._letters.find(piece, start, end)
        while at >= 0:
            if at in self._edges and at + len(piece) in self._edges:
                ends.add(at + len(piece))
            at = self._letters.find(piece, at + 1, end)
        return ends


class Wording:
    """A text in which quotations are sought. It is split into words once for all of them."""

    def __init__(self, text: str) -> None:
        self._text = text

    def has(self, quotation: str) -> bool:
        """Whether the text has the quotation's letters and digits, apart from any gap that the quotation marks.

        Only whole words count: `significant` is not in `insignificant`.
        """
        # `[T]he` changes one letter's case, and leaves nothing out.
        parts = _LEFT_OUT.split(re.sub(r"\[(\w)\](?=\w)", r"\1", quotation))
        pieces = [piece for part in parts if (piece := "".join(_words(part)))]
        return not pieces or self._as_printed.has(pieces) or self._without_marks.has(pieces)

    @cached_property
    def _as_printed(self) -> _Letters:
        return _Letters(self._text)

    @cached_property
    def _without_marks(self) -> _Letters:
        """A writer who quotes leaves out the paper's reference marks."""
        return _Letters(plain(self._text))


def has_quotation(text: str, quotation: str) -> bool:
    return Wording(text).has(quotation)


def nearest_wording(text: str, quotation: str) -> tuple[float, str]:
    """The run of the text's words that is most like the quotation, and the share of the quotation's that it has."""
    written = plain(text).split()
    folded = ["".join(_words(word)) for word in written]
    wanted = ["".join(_words(word)) for word in quotation.split()]
    blocks = SequenceMatcher(None, folded, wanted, autojunk=False).get_matching_blocks()[:-1]
    if not blocks:
        return 0, ""
    longest = max(blocks, key=lambda block: block.size)
    in_line = [block for block in blocks if abs((block.a - block.b) - (longest.a - longest.b)) <= 3]
    first, last = in_line[0], in_line[-1]
    run = written[max(first.a - first.b, 0) : last.a + len(wanted) - last.b]
    return sum(block.size for block in in_line) / len(wanted), " ".join(run).strip(",;:.")


def _words(text: str) -> list[str]:
    return _WORD.findall(fold_vowels(_MARKUP.sub(" ", text)))
