"""The claims that each citation in a model's answer vouches for: a reader takes it to cover more than its sentence."""

import re
from dataclasses import dataclass

from jarvis_query.evidence.claims import CITED_HERE, Claim, read_claim
from jarvis_query.evidence.sentences import Sentence, all_sentences

_ITEM = re.compile(r"[ \t>]*(?:[-*+•] |\d{1,3}[.)] |\|)|[ \t]{2,}\S")
_BULLET = re.compile(r"^(?:[-*+•]|#{1,6}) +")
_LEAD_IN = re.compile(rf":[*_\s{CITED_HERE}]*$")
_RULE = re.compile(r"\n[ \t]*\|?[ :]*-[-|: ]*$", re.M)


@dataclass(frozen=True)
class Piece:
    """A sentence, list item, table row or heading of an answer."""

    sentence: Sentence
    claim: Claim
    block: int
    """Counts the paragraphs. A list or table is one with the line that leads in to it."""
    is_item: bool
    introduces: bool
    """Whether it is a lead-in, a heading or a table's header."""

    @property
    def is_empty(self) -> bool:
        """Whether it asserts nothing of its own, as `That is the finding` and `Source:` do not."""
        return not (self.claim.terms or self.claim.has_particulars)


@dataclass(frozen=True)
class Covered:
    citing: Piece
    pieces: list[Piece]
    """The citing piece and the uncited ones that go with it, in order."""


def covered_claims(answer: str, marker: re.Pattern[str], ignored: re.Pattern[str]) -> list[Covered]:
    """What each citing sentence covers. Words that match `ignored` are left out of the claims."""
    pieces = _pieces(answer, marker, ignored)
    covered = []
    for index, piece in enumerate(pieces):
        if piece.sentence.citations:
            covered.append(Covered(piece, pieces[_first_covered(pieces, index) : _last_covered(pieces, index) + 1]))
    return covered


def _first_covered(pieces: list[Piece], index: int) -> int:
    """A citation reaches back through its paragraph and a list just above. One that stands alone reaches further."""
    citing = pieces[index]
    stands_alone = citing.is_empty and not citing.introduces
    block = citing.block
    first = index
    while first > 0 and not pieces[first - 1].sentence.citations:
        previous = pieces[first - 1]
        if previous.block == citing.block - 1 and previous.is_item:
            block = previous.block
        if previous.block < block and not stands_alone:
            break
        first -= 1
    # The items of a list go with the citation that leads in to it.
    is_led_in = first > 0 and pieces[first].block < citing.block
    return (
        min(_last_covered(pieces, first - 1) + 1, index)
        if is_led_in and pieces[first - 1].sentence.citations
        else first
    )


def _last_covered(pieces: list[Piece], index: int) -> int:
    """A citation reaches forward if it leads in to something, or has nothing before it to stand for."""
    citing = pieces[index]
    following = pieces[index + 1 : index + 2]
    opens_list = any(piece.is_item for piece in following) and not citing.is_item
    opens_block = index == 0 or pieces[index - 1].block != citing.block
    last = index
    while last + 1 < len(pieces) and pieces[last + 1].block == citing.block and not pieces[last + 1].sentence.citations:
        last += 1
    if citing.introduces or opens_list or (citing.is_empty and opens_block):
        return last
    ends_block = last + 1 == len(pieces) or pieces[last + 1].block != citing.block
    if citing.claim.has_particulars or citing.is_item or not ends_block:
        return index
    # In `[P1] studied dough. It doubles every 12 degrees.`, the figure has no other source.
    return max((later for later in range(index, last + 1) if pieces[later].claim.has_particulars), default=index)


def _pieces(answer: str, marker: re.Pattern[str], ignored: re.Pattern[str]) -> list[Piece]:
    pieces: list[Piece] = []
    columns: list[str] = []
    for sentence in all_sentences(answer, marker):
        line = answer[answer.rfind("\n", 0, sentence.start) + 1 : sentence.end]
        text = _BULLET.sub("", sentence.marked)
        is_header = text.startswith("|") and _RULE.search(text) is not None
        if is_header:
            text = _RULE.sub("", text)
            columns = _cells(text.replace(CITED_HERE, ""))
        elif text.startswith("|"):
            text = _row_as_sentence(_cells(text), columns)
        is_item = _ITEM.match(line) is not None
        introduces = is_header or line.startswith("#") or _LEAD_IN.search(text) is not None
        block = _block(answer, pieces[-1], sentence, is_item=is_item) if pieces else 0
        pieces.append(Piece(sentence, read_claim(ignored.sub("", text)), block, is_item, introduces))
    return pieces


def _block(answer: str, previous: Piece, sentence: Sentence, *, is_item: bool) -> int:
    is_after_blank_line = answer.count("\n", previous.sentence.end, sentence.start) > 1
    return previous.block + (is_after_blank_line and not is_item and not previous.introduces)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().removeprefix("|").split("|")]


def _row_as_sentence(cells: list[str], columns: list[str]) -> str:
    """A row with its label and its column's name before each value, which is how a sentence would give its subject."""
    label, *values = cells
    names = [*columns[1:], *[""] * len(values)]
    subject = label.replace(CITED_HERE, "")
    said = [f"{subject} {name}: {value}" for name, value in zip(names, values, strict=False) if re.search(r"\w", value)]
    rest = "".join(value for value in values if not re.search(r"\w", value))
    return CITED_HERE * label.count(CITED_HERE) + ("; ".join(said) or subject) + rest
