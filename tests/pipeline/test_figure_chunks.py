from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.model.documents import Role
from jarvis_core.model.figures import Figure
from jarvis_core.text.strings import squash
from jarvis_pipeline.chunk.splitting import Chunker
from tests.support.pdfs import FILLER

PROSE = (FILLER * 2).strip()
HEADER = ["Crop", "Yield", "Loss"]
CAPTION = "Table 1. Yields of the crops on each plot."
LEGEND = "Figure 1. Growth of the dough at three degrees of warmth."
FIGURE = Figure(kind="figure", label="Figure 1", caption=LEGEND.removeprefix("Figure 1. "), page=1)


def plots(first, last):
    return [[f"Plot {number}", f"{number}.25", f"0.{number}7"] for number in range(first, last + 1)]


def table_of(body, header=HEADER):
    caption = CAPTION.removeprefix("Table 1. ")
    return Figure(kind="table", label="Table 1", caption=caption, page=1, rows=[header, *body], header_rows=1)


def pipe_row(row):
    return f"|{'|'.join(row)}|"


def pipe_table(header, *body):
    return "\n".join([pipe_row(header), "|" + "---|" * len(header), *map(pipe_row, body)])


def loose(*rows):
    return "\n\n".join(" ".join(row) for row in rows)


def transposed(*rows):
    return pipe_table(*zip(*rows, strict=True))


def page(*blocks):
    return "\n\n".join(blocks)


def split(pages, *figures, size=1000, overlap=0):
    return Chunker(size, overlap).split(pages, paged=True, title="", figures=figures)


def text_of(chunks, number=1):
    return "".join(chunk.gap + chunk.text[chunk.repeated :] for chunk in chunks if chunk.page == number)


def test_a_short_table_shares_a_chunk_with_its_caption_and_none_with_the_prose():
    cells = pipe_table(HEADER, *plots(1, 3))

    chunks = split([page(PROSE, CAPTION, cells, PROSE)], table_of(plots(1, 3)))

    assert [chunk.text for chunk in chunks] == [PROSE, page(CAPTION, cells), PROSE]


def test_each_part_of_a_long_table_repeats_the_caption_and_header_and_the_page_does_not():
    text = page(CAPTION, pipe_table(HEADER, *plots(1, 40)))

    chunks = split([text], table_of(plots(1, 40)), size=300)

    assert len(chunks) > 2
    assert all(chunk.text.startswith(page(CAPTION, pipe_table(HEADER)) + "\n|Plot") for chunk in chunks)
    assert all(chunk.text.endswith("7|") for chunk in chunks)
    assert text_of(chunks) == text


@pytest.mark.parametrize("converted", [loose, transposed])
@pytest.mark.parametrize("order", [1, -1], ids=["caption above", "caption below"])
def test_a_tables_own_rows_replace_the_converters(converted, order):
    blocks = [CAPTION, converted(HEADER, *plots(1, 5))][::order]

    chunks = split([page(PROSE, *blocks, PROSE)], table_of(plots(1, 5)))

    assert text_of(chunks) == page(PROSE, CAPTION, pipe_table(HEADER, *plots(1, 5)), PROSE)


def test_a_sign_that_the_converter_read_as_a_digit_is_mended():
    cells = pipe_table(HEADER, *plots(1, 3), ["Oats", "1.4 9 102", "0.5"])

    chunks = split([page(CAPTION, cells)], table_of([*plots(1, 3), ["Oats", "1.4 × 10^2", "0.5"]]))

    assert text_of(chunks).endswith("|Oats|1.4 × 10^2|0.5|")


def test_a_letter_that_the_converter_doubled_does_not_keep_the_rows_out():
    cells = pipe_table(HEADER, *plots(1, 9))

    chunks = split([page(CAPTION, cells.replace("|Plot 4", "|l Plot 4"))], table_of(plots(1, 9)))

    assert text_of(chunks) == page(CAPTION, cells)


def test_a_note_that_the_converter_took_for_a_row_is_kept():
    note = ["Weighed after thr", "eshing", ""]

    (chunk,) = split([page(CAPTION, pipe_table(HEADER, *plots(1, 5), note))], table_of(plots(1, 5)))

    assert chunk.text == page(CAPTION, pipe_table(HEADER, *plots(1, 5)), pipe_row(note))


@pytest.mark.parametrize("read", [plots(1, 9) + plots(11, 30), plots(1, 31)], ids=["a row fewer", "a row more"])
def test_where_the_readings_differ_the_pages_text_stands_and_gets_the_caption(read):
    text = page(CAPTION, pipe_table(HEADER, *plots(1, 30)))

    chunks = split([text], table_of(read), size=300)

    assert text_of(chunks) == text
    assert all(chunk.text.startswith(page(CAPTION, pipe_table(HEADER))) for chunk in chunks)


def test_a_table_whose_cells_were_not_read_gives_its_caption_to_the_pipe_table_under_it():
    text = page(CAPTION, pipe_table(HEADER, *plots(1, 30)))

    chunks = split([text], replace(table_of([]), rows=[], header_rows=0), size=300)

    assert all(chunk.text.startswith(page(CAPTION, pipe_table(HEADER))) for chunk in chunks)


def test_the_half_of_a_table_that_is_in_the_next_column_gets_the_caption():
    text = page(CAPTION, pipe_table(HEADER, *plots(1, 9)), pipe_table(*plots(40, 69)))

    chunks = split([text], table_of(plots(1, 9)), size=300)

    assert all(chunk.text.startswith(page(CAPTION, pipe_table(HEADER))) for chunk in chunks)


@pytest.mark.parametrize("header", [[HEADER], []], ids=["header repeated", "no header"])
def test_a_continued_table_keeps_each_row_on_its_own_page(header):
    first = page(PROSE, CAPTION, loose(HEADER, *plots(1, 8)))
    second = page("#### Table 1 (continued)", loose(*header, *plots(9, 16)), PROSE)

    chunks = split([first, second], table_of(plots(1, 16)))

    rows = pipe_table(HEADER, *plots(9, 16)) if header else "\n".join(map(pipe_row, plots(9, 16)))
    assert text_of(chunks, 1) == page(PROSE, CAPTION, pipe_table(HEADER, *plots(1, 8)))
    assert text_of(chunks, 2) == page("Table 1 (continued)", rows, PROSE)
    assert chunks[2].text == page(CAPTION, pipe_table(HEADER, *plots(9, 16)))
    assert chunks[3].section is None


def test_two_tables_with_one_header_each_get_their_own_rows():
    other = replace(table_of(plots(5, 8)), label="Table 2", caption="Later yields.")
    first = page(CAPTION, pipe_table(HEADER, *plots(1, 6)))
    second = page("Table 2. Later yields.", pipe_table(HEADER, *plots(5, 8)))

    chunks = split([page(first, second)], table_of(plots(1, 6)), other)

    assert [chunk.text for chunk in chunks] == [first, second]


def test_a_table_of_studies_after_the_references_is_no_reference_list():
    studies = [[f"Curie M, et al. 19{number}", "127:175-178", "1"] for number in range(10, 20)]

    (chunk,) = split([page("# References", CAPTION, pipe_table(HEADER, *studies))], table_of(studies))

    assert chunk.role == Role.BODY
    assert chunk.section is None


@pytest.mark.parametrize(
    "text",
    [
        page(PROSE, LEGEND, PROSE),
        f"{PROSE} {LEGEND} {PROSE}",
        page(PROSE, f"#### {LEGEND}", PROSE),
        page(PROSE, "Figure 1.", FIGURE.caption, PROSE),
        page(PROSE, *LEGEND.replace(" three", "\nthree").split("\n"), PROSE),
    ],
    ids=["paragraph", "run into prose", "heading", "label apart", "broken"],
)
def test_a_figures_caption_is_a_chunk_of_its_own(text):
    chunks = split([text], FIGURE)

    assert [chunk.text for chunk in chunks] == [PROSE, LEGEND, PROSE]


def test_a_sentence_that_mentions_a_figure_is_not_its_caption():
    mention = f"Figure 1 shows how it rose. {PROSE}"

    assert [chunk.text for chunk in split([page(mention, LEGEND)], FIGURE)] == [mention, LEGEND]


def test_a_manuscripts_caption_is_found_on_the_page_that_lists_it():
    chunks = split([page(PROSE, LEGEND), ""], replace(FIGURE, page=2))

    assert [chunk.text for chunk in chunks] == [PROSE, LEGEND]


def test_a_caption_that_the_text_lacks_is_found_all_the_same_and_the_page_is_unchanged():
    chunks = split([PROSE], FIGURE)

    assert [chunk.text for chunk in chunks] == [PROSE, LEGEND]
    assert text_of(chunks) == PROSE


def test_each_part_of_a_long_caption_begins_with_the_label():
    figure = replace(FIGURE, caption=" ".join(f"Panel {number} shows a loaf." for number in range(40)))

    chunks = split([f"Figure 1. {figure.caption}"], figure, size=300)

    assert len(chunks) > 2
    assert all(chunk.text.startswith("Figure 1. Panel 0") for chunk in chunks)
    assert text_of(chunks) == f"Figure 1. {figure.caption}"


def test_a_page_without_figures_is_chunked_as_in_a_paper_without_any():
    pages = [LEGEND, page("# Results", PROSE, pipe_table(HEADER, *plots(1, 30)), PROSE)]

    assert split(pages, FIGURE, size=300)[1:] == split(pages, size=300)[1:]


WORDS = st.sampled_from(["wheat", "Rye", "12.5", "0.04", "(7)", "日本語", "é" * 120, "# loss", "a|b", "±", "yield."])
CELLS = st.lists(WORDS, max_size=3).map(" ".join)
SENTENCES = st.lists(WORDS, min_size=1, max_size=40).map(" ".join)
PARAGRAPHS = st.lists(st.sampled_from([PROSE, "# Results", "#### Rye", "", "\n", LEGEND]) | SENTENCES, max_size=3)


@st.composite
def papers(draw):
    """Two pages with a table that may run over both, and a reading of it that may lack or repeat a row."""
    width = draw(st.integers(1, 5))
    header, *body = draw(st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=12))
    body = [[f"Plot {101 * number}", *row] for number, row in enumerate(body, 1)]
    header = ["Name", *header]
    converted = draw(st.sampled_from([pipe_table, loose, transposed]))
    cut = draw(st.integers(0, len(body)))
    caption = draw(SENTENCES)
    table = draw(st.permutations([f"Table 1. {caption}", converted(header, *body[:cut])]))
    rest = [converted(*draw(st.sampled_from([[], [header]])), *body[cut:])] if body[cut:] else []
    pages = [page(*draw(PARAGRAPHS), *table, *draw(PARAGRAPHS)), page(*rest, *draw(PARAGRAPHS))]
    read = draw(st.sampled_from([body, body, body[1:], body[:-1], body + body[:1]]))
    return pages, replace(table_of(read, header), caption=caption)


@given(papers(), st.sampled_from([100, 300, 1000]), st.sampled_from([0, 40]))
def test_chunks_fit_and_each_page_keeps_its_letters_and_digits(paper, size, overlap):
    pages, table = paper

    chunks = split(pages, table, FIGURE, size=size, overlap=overlap)

    assert all(0 < len(chunk.text) <= size for chunk in chunks)
    for number, text in enumerate(pages, 1):
        assert Counter(squash(text_of(chunks, number))) == Counter(squash(text))
