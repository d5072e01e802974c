"""What holds for any input of the parsers that read a paper's record."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.model.documents import Heading
from jarvis_pipeline.convert.metadata.abstracts import find_abstract
from jarvis_pipeline.convert.metadata.citation_lines import parse_citation
from jarvis_pipeline.convert.metadata.lines import Line, Span
from jarvis_pipeline.convert.metadata.outline import MAX_HEADINGS, outline
from jarvis_pipeline.convert.metadata.page_labels import page_labels
from jarvis_pipeline.convert.metadata.paper_text import FrontMatter, PaperText
from jarvis_pipeline.convert.metadata.publication import Publication
from jarvis_pipeline.convert.metadata.supplements import is_supplement
from jarvis_pipeline.convert.metadata.titles import Title
from jarvis_pipeline.convert.metadata.venues import find_publication
from jarvis_pipeline.store.records import Metadata
from tests.support.pdfs import FILLER

WORDS = (
    *("Abstract", "Background:", "Methods", "Conclusions", "Keywords", "Introduction", "Supporting Information"),
    *("Cite this:", "Canal Letters", "J.", "et al.", "Vol.", "No.", "pp.", "2019", "(2019)", "12", "3:45", "7-9", "²"),
    *("Proceedings of the", "Workshop", "thesis submitted", "Figure S1.", "ISSN", "|", ",", ";", "(", FILLER[:90]),
)
STYLES = (
    "{journal} {year};{volume}({number}):{pages}",
    "Marwick et al. {journal} ({year}) {volume}({number}):{pages}",
    "{journal}, Vol. {volume}, No. {number}, pp. {pages}, {year}",
    "{journal} {volume}({number}), {pages} ({year})",
)
phrases = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8).map(" ".join)
pages = st.lists(st.lists(phrases, max_size=6), min_size=1, max_size=4)


def paper_of(lines_by_page):
    texts = ["\n".join(lines) for lines in lines_by_page]
    return PaperText(texts, ["\n".join(lines[:1]) for lines in lines_by_page], lines_by_page, [], set())


@st.composite
def printed_pages(draw):
    lines = []
    baseline = 50
    for text in draw(st.lists(phrases.filter(lambda phrase: any(map(str.isalnum, phrase))), max_size=12)):
        baseline += draw(st.sampled_from([12, 12, 12, 40, -60]))
        left = draw(st.sampled_from([50, 50, 320]))
        size = draw(st.sampled_from([10, 10, 14]))
        lines.append(Line((Span(text, size, "Times", draw(st.booleans()), left, left + 250, baseline),)))
    return lines


@given(
    style=st.sampled_from(STYLES),
    journal=st.sampled_from(["Canal Letters", "J. Upland Hist.", "Annals of Tolls & Gates"]),
    year=st.integers(1900, 2030),
    volume=st.integers(1, 999),
    number=st.integers(1, 52),
    first=st.integers(1, 20_000),
    length=st.integers(1, 60),
)
def test_a_citation_comes_back_as_it_was_printed(style, journal, year, volume, number, first, length):
    fields = {"journal": journal, "volume": str(volume), "number": str(number), "pages": f"{first}-{first + length}"}
    assert parse_citation(style.format(year=year, **fields)) == Publication(year=year, **fields)


@given(pages)
def test_a_volume_is_printed_somewhere_and_an_article_has_a_journal(lines_by_page):
    paper = paper_of(lines_by_page)
    found = find_publication(paper, FrontMatter(paper.texts[:1], Metadata(title="Tolls"), "", ""))
    assert (found.volume or "") in "\n".join(paper.texts).replace("²", "2")
    assert bool(found.journal) == (found.type == "article")


@given(st.lists(printed_pages(), min_size=1, max_size=3))
def test_an_abstract_is_absent_or_of_a_plausible_length(printed):
    paper = paper_of([[line.text for line in lines] for lines in printed])
    title = Title("Tolls", printed[0][:1]) if printed[0] else None
    abstract = find_abstract(lambda index: printed[index] if index < len(printed) else [], paper, 0, title)
    assert abstract is None or 100 < len(abstract) < 5000


@given(pages)
def test_a_first_page_with_an_abstract_is_no_supplements(lines_by_page):
    first, *rest = paper_of(lines_by_page).texts
    assert not is_supplement("Tolls", [f"{first}\nAbstract\n", *rest], ["S1"])


@given(pages)
def test_every_page_has_a_label_or_none_has(edges):
    assert len(page_labels([], edges, has_cover=False)) in (0, len(edges))


@given(st.integers(1, 90_000), st.integers(3, 30), st.sampled_from(["{}", "Page {} of 99", "{} | Canal Letters"]))
def test_pages_that_count_up_get_their_numbers(first, count, style):
    numbers = [str(number) for number in range(first, first + count)]
    assert page_labels([], [[style.format(number)] for number in numbers], has_cover=False) == numbers


@given(st.lists(st.builds(Heading, st.integers(1, 9), phrases, st.integers(1, 9)), min_size=1), st.integers(1, 80))
def test_an_outline_is_short_and_skips_no_level(bookmarks, repeats):
    headings = outline(bookmarks * repeats, [], paper_of([[]]), "Tolls")
    levels = [0, *(heading.level for heading in headings)]
    assert len(headings) <= MAX_HEADINGS
    assert all(deeper <= level + 1 for level, deeper in pairwise(levels))
