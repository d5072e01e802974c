from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.model.references import CitedWork
from jarvis_pipeline.references.linking import HeldPaper, Linker
from jarvis_pipeline.references.works import work_numbers

TITLE = "Seasonal diet of the river otter in upland streams of Wales"
HELD = HeldPaper(
    doc_id="otter",
    title=TITLE,
    first_author="Anna van der Berg",
    year=2019,
    identifiers=("10.1000/otter.2019",),
    volume="12",
    first_page="e0345",
)
SHORT = HeldPaper(doc_id="short", title="Deep learning", first_author="Yann LeCun", year=2015)
BY_BERG = CitedWork(first_family_name="Van der Berg", year=2019)


def linked(work, text=""):
    found = Linker([HELD, SHORT]).find(work, text or work.title or "")
    return found and found.doc_id


@pytest.mark.parametrize(
    "work",
    [
        CitedWork(doi="10.1000/OTTER.2019"),
        replace(BY_BERG, title=TITLE.upper()),
        replace(BY_BERG, title=TITLE, year=2016, doi="10.1101/preprint"),
        CitedWork(title=TITLE, year=2020),
        replace(BY_BERG, title=TITLE.replace("Seasonal", "Seasonnal")),
        replace(BY_BERG, title=TITLE.removesuffix(" of Wales"), year=2018),
        replace(BY_BERG, volume="12", first_page="345"),
    ],
    ids=["DOI", "title", "its preprint", "no author", "misspelt", "cut short", "author, year, volume and page"],
)
def test_a_reference_finds_the_held_paper(work):
    assert linked(work) == "otter"


def test_a_title_that_was_parsed_wrongly_is_found_in_the_entrys_text():
    assert linked(replace(BY_BERG, title="Seasonal diet"), f"Van der Berg A (2019) {TITLE}. J Mamm") == "otter"


@pytest.mark.parametrize(
    "work",
    [
        replace(BY_BERG, title=TITLE.replace("Wales", "Norway")),
        replace(BY_BERG, title=f"{TITLE} II"),
        replace(BY_BERG, title=f"Erratum: {TITLE}"),
        replace(BY_BERG, volume="12", first_page="900"),
        replace(BY_BERG, volume="12"),
        replace(BY_BERG, title="Badger setts on chalk", volume="12", first_page="345"),
        CitedWork(first_family_name="Jones", year=1990, title=TITLE),
        CitedWork(first_family_name="Goodfellow", year=2016, title="Deep Learning"),
        CitedWork(),
    ],
    ids=[
        "another place",
        "a sequel",
        "an erratum",
        "another page",
        "no page",
        "another title",
        "another author and year",
        "a short title by another",
        "nothing parsed",
    ],
)
def test_a_similar_reference_finds_nothing(work):
    assert linked(work) is None


def test_a_short_title_needs_its_author_and_year():
    assert linked(CitedWork(first_family_name="LeCun", year=2015, title="Deep learning")) == "short"


def test_references_are_one_work_through_a_third_that_has_both_their_keys():
    by_title = replace(BY_BERG, title=TITLE)
    by_place = replace(BY_BERG, volume="12", first_page="345")
    both = replace(by_place, title=TITLE)
    other = replace(BY_BERG, title="Badger setts on the chalk downs of Sussex")
    assert work_numbers([by_title, other, by_place, both], [None] * 4) == [0, 1, 0, 0]


def test_references_with_nothing_parsed_are_not_one_work():
    assert work_numbers([CitedWork(), CitedWork()], [None, None]) == [0, 1]


works = st.builds(
    CitedWork,
    first_family_name=st.sampled_from([None, "Berg", "Li"]),
    year=st.sampled_from([None, 2018, 2019]),
    title=st.sampled_from([None, TITLE, "Otters"]),
    doi=st.sampled_from([None, "10.1000/a", "10.1000/b"]),
)


@given(st.lists(works, max_size=8), st.randoms())
def test_which_references_are_one_work_does_not_depend_on_their_order(cited, chance):
    def groups(order):
        numbers = work_numbers([cited[index] for index in order], [None] * len(order))
        by_number = {}
        for index, number in zip(order, numbers, strict=True):
            by_number.setdefault(number, set()).add(index)
        return sorted(map(sorted, by_number.values()))

    order = list(range(len(cited)))
    assert groups(chance.sample(order, len(order))) == groups(order)
