"""Finding the sentences that cite each entry."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from jarvis_core.model.references import Mention
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.convert.printed.line_ends import LineJoiner
from jarvis_pipeline.convert.printed.raised import RAISED, as_plain_text, unmarked
from jarvis_pipeline.convert.printed.rows import Row
from jarvis_pipeline.references import labelled_citations
from jarvis_pipeline.references.author_year_citations import AuthorYearIndex
from jarvis_pipeline.references.labelled_citations import Citation
from jarvis_pipeline.references.printed_list import PrintedList
from jarvis_pipeline.references.sentences import Sentence, sentences_of

_DECIMAL = re.compile(r"\d\.\d")

Finder = Callable[[str], Iterable[Citation]]
"""Finds the citations of one style in a sentence's marked text."""


@dataclass
class Scope:
    """A part of a document with its own references: the whole of most papers, or a chapter of a thesis."""

    entries: range
    """The indexes of its entries among all the document's."""
    numbers: dict[int, int] = field(default_factory=dict)
    keys: dict[str, int] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    """Its text, without the lists."""


def scopes_of(rows: list[Row], lists: list[PrintedList]) -> list[Scope]:
    """A list serves the text before it, and the last also what follows. A list that counts on shares a scope."""
    listed = {id(row) for found in lists for entry in found.entries for row in entry.rows}
    scopes: list[Scope] = []
    start = 0
    for found in lists:
        first = scopes[-1].entries.stop if scopes else 0
        counts_on = bool(scopes and found.numbers) and found.numbers[0] > 1
        if not counts_on:
            scopes.append(Scope(range(first, first)))
        scope = scopes[-1]
        scope.entries = range(scope.entries.start, first + len(found.entries))
        for index, entry in enumerate(found.entries, first):
            if entry.label and entry.label.style == "key":
                scope.keys[squash(entry.label.value)] = index
            elif entry.label:
                scope.numbers[int(entry.label.value)] = index
        end = len(rows) if found is lists[-1] else found.end
        scope.rows += [row for row in rows[start:end] if id(row) not in listed]
        start = end
    return scopes


def find_mentions(scope: Scope, by_author: AuthorYearIndex, joiner: LineJoiner) -> dict[int, list[Mention]]:
    """The mentions of each entry, by its index. The style of citation is the one that reaches most entries."""
    sentences = [sentence for sentence in sentences_of(scope.rows, joiner) if not _is_data(sentence)]
    finders: list[Finder] = []
    if scope.numbers:
        styles = (labelled_citations.in_brackets, labelled_citations.raised, labelled_citations.in_parentheses)
        finders += [partial(style, numbers=scope.numbers) for style in styles]
    if scope.keys:
        finders.append(partial(labelled_citations.by_key, keys=scope.keys))
    finders.append(partial(by_author.citations, preferred=scope.entries))
    results = [[list(finder(sentence.marked_text)) for sentence in sentences] for finder in finders]
    mentions: dict[int, dict[Mention, None]] = defaultdict(dict)
    for sentence, citations in zip(sentences, max(results, key=_entries_reached), strict=True):
        spelled_out = labelled_citations.spelled_out(sentence.marked_text, scope.numbers)
        real = [citation for citation in (*citations, *spelled_out) if citation.entries]
        text = _clean_text(sentence, real) if real else ""
        for citation in real:
            for index in citation.entries:
                mentions[index][Mention(sentence.page_at(citation.offset), text)] = None
    return {index: sorted(found, key=lambda mention: mention.page) for index, found in mentions.items()}


def _is_data(sentence: Sentence) -> bool:
    """Whether the text is a table of measurements or a figure's labels."""
    return 12 * len(_DECIMAL.findall(sentence.marked_text)) > len(sentence.marked_text)


def _entries_reached(by_sentence: list[list[Citation]]) -> int:
    return len({index for citations in by_sentence for citation in citations for index in citation.entries})


def _clean_text(sentence: Sentence, citations: list[Citation]) -> str:
    """The sentence with each raised citation in brackets, and each exponent after a caret."""
    offsets = {citation.offset for citation in citations}

    def typed(mark: re.Match[str]) -> str:
        if mark.start() in offsets or mark.start() + 1 in offsets:
            return f" [{mark[1].strip('[]() ,.')}]"
        return as_plain_text(mark)

    return one_line(unmarked(RAISED.sub(typed, sentence.marked_text)))
