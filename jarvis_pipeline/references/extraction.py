"""Reading a paper's reference list, and the sentences that cite each entry, from its printed pages."""

from dataclasses import asdict, replace

from jarvis_core.model.references import CitedWork, Mention, ReferenceEntry
from jarvis_core.text.strings import composed, one_line
from jarvis_pipeline.convert.printed.line_ends import LineJoiner
from jarvis_pipeline.convert.printed.page import PrintedPage
from jarvis_pipeline.convert.printed.raised import typed
from jarvis_pipeline.convert.printed.rows import clean_pages, rows_in_order
from jarvis_pipeline.references.author_year_citations import AuthorYearIndex
from jarvis_pipeline.references.cues import SAME_AUTHORS
from jarvis_pipeline.references.lists import find_lists
from jarvis_pipeline.references.mentions import find_mentions, scopes_of
from jarvis_pipeline.references.parsing.parser import parse_reference
from jarvis_pipeline.references.printed_list import PrintedEntry


def read_references(pages: list[PrintedPage]) -> list[ReferenceEntry]:
    """The entries of all the paper's reference lists, in their order. It is empty if the paper has no list."""
    rows = rows_in_order(clean_pages(pages))
    lists = find_lists(rows)
    if not lists:
        return []
    joiner = LineJoiner(row.text for row in rows)
    printed = [entry for found in lists for entry in found.entries]
    texts = [_text_of(entry, joiner) for entry in printed]
    works = _parsed(texts)
    by_author = AuthorYearIndex(works, texts)
    mentions: dict[int, list[Mention]] = {}
    for scope in scopes_of(rows, lists):
        for index, found in find_mentions(scope, by_author, joiner).items():
            mentions.setdefault(index, []).extend(found)
    return [
        ReferenceEntry(
            **asdict(work), position=index + 1, page=entry.rows[0].page, text=text, mentions=mentions.get(index, [])
        )
        for index, (entry, text, work) in enumerate(zip(printed, texts, works, strict=True))
    ]


def _text_of(entry: PrintedEntry, joiner: LineJoiner) -> str:
    return composed(one_line(typed(joiner.join(entry.marked_texts))))


def _parsed(texts: list[str]) -> list[CitedWork]:
    """An entry that opens with a rule in place of its authors has those of the entry before."""
    works: list[CitedWork] = []
    for text in texts:
        work = parse_reference(text)
        if works and SAME_AUTHORS.match(text):
            work = replace(work, authors=works[-1].authors, first_family_name=works[-1].first_family_name)
        works.append(work)
    return works
