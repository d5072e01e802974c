"""A Hypothesis strategy for people and organisations."""

from hypothesis import strategies as st

from jarvis_core.model.people import Person

_FAMILIES = ["Curie", "García Montes", "O'Neil", "Ramón y Cajal", "Van Gool", "Lévi-Strauss", "Østergaard", "山田"]
_GIVEN_NAMES = ["Marie", "J. R. R.", "Ana María", "Émile", "Łukasz", "Jean-Étienne", "Çağla", "太郎"]
_ORGANISATIONS = ["Food and Drug Administration", "OpenAI", "Black and Decker", "AT&T, Inc.", "Hugging Face"]

PEOPLE = st.one_of(
    st.builds(
        Person,
        family=st.sampled_from(_FAMILIES),
        given=st.sampled_from(_GIVEN_NAMES),
        particle=st.sampled_from(["", "", "van der", "de", "von"]),
        suffix=st.sampled_from(["", "", "Jr.", "III"]),
    ),
    st.builds(Person, organisation=st.sampled_from(_ORGANISATIONS)),
)
