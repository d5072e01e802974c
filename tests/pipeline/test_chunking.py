from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.model.documents import Role
from jarvis_pipeline.chunk.splitting import Chunker
from tests.support.pdfs import FILLER

PIECES = st.sampled_from(
    ["# A\n", "## B\n\n", "\n", "\n\n", "One sentence here. ", "word ", "日本語。", "é" * 150, "```\n"]
)
CITATIONS = "".join(
    f"{n}. Curie M, Curie P, et al. On a new substance. C R Acad Sci. 19{n}0;127:175-178. " for n in range(1, 9)
)


@given(st.lists(st.lists(PIECES, max_size=40).map("".join), min_size=1, max_size=3), st.sampled_from([0, 40]))
def test_chunks_fit_stay_on_their_page_and_add_up_to_it(pages, overlap):
    chunks = Chunker(100, overlap).split(pages, paged=True, title="")
    assert all(0 < len(chunk.text) <= 100 and chunk.text in pages[chunk.page - 1] for chunk in chunks)
    for number, page in enumerate(pages, 1):
        rebuilt = "".join(chunk.gap + chunk.text[chunk.repeated :] for chunk in chunks if chunk.page == number)
        assert rebuilt.strip() == page.strip()


def test_chunks_end_at_sentences_and_a_heading_stays_with_its_text():
    text = "# Top\n## Inner\n\n" + "As Curie et al. Showed in Fig. 3, it glows at night. " * 9 + "\n\n```\n# code\n```"
    chunks = Chunker(200, 0).split([text], paged=False, title="Radium")
    assert chunks[0].text.startswith("# Top\n## Inner\n\nAs Curie")
    assert all(chunk.text.endswith(("night.", "```")) and chunk.section == "Top > Inner" for chunk in chunks)
    assert chunks[1].embedded_text.startswith("Radium\nInner\nAs Curie")


def test_a_very_long_paragraph_is_cut_at_sentences_and_loses_nothing():
    text = " ".join(f"Sentence {number} says a little." for number in range(3000))
    chunks = Chunker(200, 0).split([text], paged=False, title="")
    assert " ".join(chunk.text for chunk in chunks) == text
    assert all(chunk.text.endswith(".") and len(chunk.text) > 150 for chunk in chunks[:-1])


def test_a_reference_list_is_marked_and_an_appendix_after_it_is_not():
    chunks = Chunker(1000, 0).split([FILLER, f"# References\n\n{CITATIONS}", FILLER * 3], paged=True, title="")
    assert [chunk.role for chunk in chunks] == [Role.BODY, Role.REFERENCES, Role.BODY]
