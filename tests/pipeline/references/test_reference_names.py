import pytest

from jarvis_pipeline.references.parsing.names import split_names


@pytest.mark.parametrize(
    ("printed", "names"),
    [
        ("Smith JA, Doe B", ["J. A. Smith", "B. Doe"]),
        ("Smith J.A. Doe B.", ["J. A. Smith", "B. Doe"]),
        ("SmithJA,DoeB", ["J. A. Smith", "B. Doe"]),
        ("Smith, J. A., & Doe, B.-C.", ["J. A. Smith", "B.-C. Doe"]),
        ("Smith, J.A.; Doe, B.; et al.", ["J. A. Smith", "B. Doe"]),
        ("Smith, J. A., ... Doe, B.", ["J. A. Smith", "B. Doe"]),
        ("Smith, JA, Doe, B", ["J. A. Smith", "B. Doe"]),
        ("Smith, J., B. Doe, and C. Roe", ["J. Smith", "B. Doe", "C. Roe"]),
        ("J.A. Smith and B.Doe", ["J. A. Smith", "B. Doe"]),
        ("JA Smith, B Doe", ["J. A. Smith", "B. Doe"]),
        ("Jane A. Smith, Bo Doe, and Cy Roe", ["Jane A. Smith", "Bo Doe", "Cy Roe"]),
        ("Smith, Jane A., and Bo Doe", ["Jane A. Smith", "Bo Doe"]),
        ("García Ruiz, Ana", ["Ana García Ruiz"]),
        ("J. A. SMITH et B. DOE", ["J. A. Smith", "B. Doe"]),
        ("LI X N, WU JA", ["X. N. Li", "J. A. Wu"]),
        ("KIM, J., LEE, K.", ["J. Kim", "K. Lee"]),
        ("Smith AL, Doe DA, Le T", ["A. L. Smith", "D. A. Doe", "T. Le"]),
        ("Smith JABC, Silva MdQ", ["J. A. B. C. Smith", "M. Q. Silva"]),
        ("Smith J Jr, Doe B 3rd", ["J. Smith", "B. Doe"]),
        ("Smith, J., Jr., & Doe, B. (Eds.)", ["J. Smith", "B. Doe"]),
        ("Özer Ç, O’Neil É", ["Ç. Özer", "É. O’Neil"]),
        ("王明, 李华", ["王明", "李华"]),
        ("Centers for Lichen Control and Prevention", ["Centers for Lichen Control and Prevention"]),
        ("Moss and Lichen Organization", ["Moss and Lichen Organization"]),
        ("Smith J and the Lichen Study Group", ["J. Smith", "the Lichen Study Group"]),
        ("R Core Team", ["R Core Team"]),
        ("CMS Collaboration", ["CMS Collaboration"]),
        ("Council JA, Service B", ["J. A. Council", "B. Service"]),
        ("WLO", ["WLO"]),
        ("———", []),
    ],
)
def test_an_author_list_is_split_into_names(printed, names):
    assert [str(name) for name in split_names(printed)] == names


@pytest.mark.parametrize(
    "printed", ["van der Berg JA", "van der Berg, J.", "J. van der Berg", "Jan van der Berg", "Berg, J. van der"]
)
def test_a_particle_is_part_of_the_family_name(printed):
    assert split_names(printed)[0].family == "van der Berg"
