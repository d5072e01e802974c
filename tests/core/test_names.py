import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.model.people import Person
from jarvis_core.text.names import parse_person, split_names, split_people, typed_list, typed_names
from tests.support.people import PEOPLE


@pytest.mark.parametrize(
    ("name", "person"),
    [
        ("Marie Curie", Person(family="Curie", given="Marie")),
        ("Plato", Person(family="Plato")),
        ("Joost van der Meer", Person(family="Meer", given="Joost", particle="van der")),
        ("Meer, Joost van der", Person(family="Meer", given="Joost", particle="van der")),
        ("Luc Van Gool", Person(family="Van Gool", given="Luc")),
        ("Van Morrison", Person(family="Morrison", given="Van")),
        ("Santiago Ramón y Cajal", Person(family="Ramón y Cajal", given="Santiago")),
        ("García Montes, Lucía", Person(family="García Montes", given="Lucía")),
        ("Robert Hale Jr.", Person(family="Hale", given="Robert", suffix="Jr.")),
        ("Robert Hale, Jr.", Person(family="Hale", given="Robert", suffix="Jr.")),
        ("Hale, Jr., Robert", Person(family="Hale", given="Robert", suffix="Jr.")),
        ("Hale, Robert, III", Person(family="Hale", given="Robert", suffix="III")),
        ("Kenneth Church", Person(family="Church", given="Kenneth")),
        ("ATLAS Collaboration", Person(organisation="ATLAS Collaboration")),
        ("{Hugging Face}", Person(organisation="Hugging Face")),
    ],
)
def test_a_name_is_read_in_its_parts(name, person):
    assert parse_person(name) == person


@pytest.mark.parametrize(
    "name",
    [
        "Food and Drug Administration",
        "U.S. Food and Drug Administration",
        "Centers for Disease Control and Prevention",
        "Department of Housing and Urban Renewal",
        "Bill and Melinda Gates Foundation",
        "National Heart, Lung, and Blood Institute",
        "National Aeronautics and Space Administration",
        "University of California, Berkeley",
        "Google, Inc.",
        "Hugging Face, Inc.",
    ],
)
def test_an_organisation_stays_one_author(name):
    assert split_people(name) == [Person(organisation=name)]
    assert split_names(f"Curie, Marie; {name}") == ["Marie Curie", name]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Marie Curie and Niels Bohr", ["Marie Curie", "Niels Bohr"]),
        ("Curie and Bohr", ["Curie", "Bohr"]),
        ("Curie, Marie and Bohr, Niels", ["Marie Curie", "Niels Bohr"]),
        ("Ann Lee, Robert Hale, Jr., and Bo Chen", ["Ann Lee", "Robert Hale Jr.", "Bo Chen"]),
        ("Marie Curie and World Health Organization", ["Marie Curie", "World Health Organization"]),
        ("Curie, Marie and Wellcome Trust", ["Marie Curie", "Wellcome Trust"]),
        ("Ann Lee, Bo Chen, ATLAS Collaboration", ["Ann Lee", "Bo Chen", "ATLAS Collaboration"]),
        ("Ann Lee and Food and Drug Administration", ["Ann Lee", "Food and Drug Administration"]),
        ("{Black and Decker} and Ann Lee", ["Black and Decker", "Ann Lee"]),
        (" ; ", []),
    ],
)
def test_a_typed_list_is_split_between_its_names(typed, names):
    assert split_names(typed) == names


@given(st.lists(PEOPLE, max_size=4))
def test_people_come_back_from_the_edit_form_as_they_were(people):
    stored = typed_names(typed_list(people))
    assert [parse_person(name) for name in stored] == people
