"""People's names and titles of works, as different sources write them."""

import difflib
import re

from jarvis_core.model.people import OTHERS, Person, names_of
from jarvis_core.text.strings import one_line, squash, words

_DERIVED_WORK = re.compile(r"supplementa\w+|supporting|appendix|erratum|corrigendum|correction|comment|reply|response")
_NUMERAL = re.compile(r"\d+|i{1,3}|iv|vi{0,3}")
_SUFFIXES = {"Jr", "Jr.", "Jnr", "Sr", "Sr.", "Snr", "II", "III", "IV", "2nd", "3rd", "4th"}
_CAPITALISED_PARTICLES = {"Da", "De", "Del", "Della", "Den", "Der", "Di", "Dos", "Du", "El", "La", "Le", "Van", "Von"}
# Neither list has words that are also common names, such as Bank, Church or Press.
_KINDS_OF_ORGANISATION = (
    "academy administration agency alliance association authority bureau center centers centre centres collaboration "
    "collaborators college commission committee company consortium corporation council department division federation "
    "foundation gmbh government group hospital inc initiative institut institute institutes institution investigators "
    "laboratories laboratory llc ltd ministry museum nations network observatory office organisation organization "
    "panel partnership program programme project service society survey team trust union universitat universite "
    "university"
)
_WORDS_OF_ORGANISATIONS = (
    "agriculture development drug education energy engineering environment european federal food health human "
    "international medical medicine national prevention research science sciences services technology world"
)
_ORGANISATION_KINDS = frozenset(_KINDS_OF_ORGANISATION.split())
_ORGANISATION_WORDS = _ORGANISATION_KINDS.union(_WORDS_OF_ORGANISATIONS.split())


def given_family(name: str) -> str:
    """`Curie, Marie` becomes `Marie Curie`."""
    family, _, given = one_line(name).partition(",")
    return f"{given.strip()} {family.strip()}".strip()


def person_from_parts(family: str, given: str, suffix: str = "") -> Person:
    """A person from a source with no field for a particle, which then begins the family name or ends the given one."""
    family, _, after_family = one_line(family).partition(", ")
    if after_family and after_family not in _SUFFIXES:
        family, after_family = f"{family}, {after_family}", ""
    family_words = family.split()
    given_words = one_line(given).split()
    suffix = one_line(suffix) or after_family or _pop_suffix(given_words) or _pop_suffix(family_words)
    particle: list[str] = []
    while len(given_words) > 1 and given_words[-1].islower() and not given_words[0].islower():
        particle.insert(0, given_words.pop())
    while len(family_words) > 1 and family_words[0].islower():
        particle.append(family_words.pop(0))
    if not family_words:
        return Person(family=" ".join([*given_words, *particle]), suffix=suffix)
    return Person(
        family=" ".join(family_words), given=" ".join(given_words), particle=" ".join(particle), suffix=suffix
    )


def parse_person(name: str) -> Person:
    """Read one name: `Given Family`, `Family, Given`, `Family, Jr., Given`, or an organisation.

    Braces mark an organisation whose words do not show it to be one.
    """
    name = one_line(name)
    if name.startswith("{") and name.endswith("}"):
        return Person(organisation=name[1:-1].strip())
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffix = next((part for part in parts[1:] if part in _SUFFIXES), "")
    if suffix:
        parts.remove(suffix)
    if len(parts) > 2 or _is_organisation(name):
        return Person(organisation=name)
    if len(parts) == 2:
        return person_from_parts(parts[0], parts[1], suffix)
    name_words = "".join(parts).split()
    suffix = suffix or _pop_suffix(name_words)
    start = _start_of_surname(name_words)
    return person_from_parts(" ".join(name_words[start:]), " ".join(name_words[:start]), suffix)


def typed_name(person: Person) -> str:
    """The simplest text that `parse_person` reads as this person, and that stays one name in a typed list."""
    if person.organisation:
        return person.name if split_people(person.name) == [person] else f"{{{person.name}}}"
    if parse_person(person.name) == person or not person.given:
        return person.name
    return ", ".join(filter(None, (person.surname, person.suffix, person.given)))


def typed_names(typed: str) -> list[str]:
    """The names in a typed list, each in the form in which an edit is stored."""
    return [typed_name(person) for person in split_people(typed)]


def typed_list(people: list[Person]) -> str:
    """The text that `split_people` reads as these people."""
    text = "; ".join(map(typed_name, people))
    return text if split_people(text) == people else f"{text};"


def authors_of(names: list[str], people: list[Person], editors: list[Person]) -> list[Person]:
    """A record's authors: as its source gave them, or else read from their names. Editors are not authors."""
    if names == names_of(people):
        return people
    return [] if names == names_of(editors) else [parse_person(name) for name in names]


def split_people(typed: str) -> list[Person]:
    """The people in a typed list: `A B; C D`, `A B and C D`, `A B, C D` or `B, A`. Nothing in braces is split."""
    names = []
    for part in _split_outside_braces(one_line(typed), ";"):
        for piece in _rejoin_organisations(_split_outside_braces(part, " and "), " and "):
            names += _split_at_commas(piece, is_one_name=";" in typed)
    people = [OTHERS if name in ("et al.", "et al") else parse_person(name) for name in names]
    return [person for person in people if person.name]


def split_names(typed: str) -> list[str]:
    """The names in a typed list, each as `Given Family`."""
    return names_of(split_people(typed))


def _split_outside_braces(text: str, separator: str) -> list[str]:
    return [piece.strip() for piece in re.split(separator + r"(?![^{}]*\})", text) if piece.strip()]


def _split_at_commas(text: str, *, is_one_name: bool) -> list[str]:
    """Tell `Curie, Marie` from `Marie Curie, Niels Bohr`. With `is_one_name`, two pieces are always the former."""
    pieces = _split_outside_braces(text, ",")
    if _is_organisation(text) or "{" in text:
        return _rejoin_organisations(pieces, ", ")
    names: list[str] = []
    for piece in pieces:
        if names and piece in _SUFFIXES:
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    is_inverted = len(names) == 2 and (is_one_name or any(" " not in name.partition(",")[0] for name in names))
    return [text] if is_inverted else names


def _rejoin_organisations(pieces: list[str], separator: str) -> list[str]:
    """Undo the splits that fell inside the name of an organisation."""
    names = pieces[:1]
    for piece in pieces[1:]:
        if _is_one_organisation(names[-1], piece):
            names[-1] += separator + piece
        else:
            names.append(piece)
    return names


def _is_one_organisation(left: str, right: str) -> bool:
    if "{" in left + right or not (_is_organisation(left) or _is_organisation(right)):
        return False
    # `Hugging Face` may go on with `Inc.`, but `Ann Lee` not with the `Food` of `Food and Drug Administration`.
    if _is_whole_name(left) and not _is_organisation(left) and _ORGANISATION_KINDS.isdisjoint(words(right)):
        return False
    # `Ministry of Housing` may go on with `Urban Renewal`, but not with `M. Curie` or `Curie, Marie`.
    is_open_ended = " of " in left or " for " in left
    goes_on = is_open_ended and not re.search("[.,]", right) and _ORGANISATION_KINDS.isdisjoint(words(right))
    return goes_on or not (_is_whole_name(left) and _is_whole_name(right))


def _is_whole_name(text: str) -> bool:
    """Whether the text can stand alone, as `Marie Curie` and `Wellcome Trust` can and `US Food` cannot."""
    if " " not in text or text.startswith("and "):
        return False
    return not _is_organisation(text) or not _ORGANISATION_KINDS.isdisjoint(words(text))


def _is_organisation(name: str) -> bool:
    if name.startswith("The ") or any(word in ("of", "for", "the", "and", "&") for word in name.split()):
        return True
    return not _ORGANISATION_WORDS.isdisjoint(words(name))


def _pop_suffix(name_words: list[str]) -> str:
    """Take a closing `Jr.` off the words, with the comma before it, and return it."""
    if len(name_words) < 2 or name_words[-1] not in _SUFFIXES:
        return ""
    suffix = name_words.pop()
    name_words[-1] = name_words[-1].rstrip(",")
    return suffix


def _start_of_surname(name_words: list[str]) -> int:
    """The index at which the surname begins in `Given Family`: at a particle, or else at the last word."""
    for index, word in enumerate(name_words[1:-1], 1):
        if word in ("y", "i") and index > 1:
            return index - 1
        if word.islower() or word in _CAPITALISED_PARTICLES:
            return index
    return max(len(name_words) - 1, 0)


def last_name(name: str) -> str:
    """The last word of a name that is not empty, apart from a suffix such as `Jr.`."""
    name_words = name.split()
    _pop_suffix(name_words)
    return name_words[-1]


def abridged(authors: list[str], most: int) -> str:
    shown = ", ".join(authors[:most])
    return f"{shown} et al." if len(authors) > most else shown


def titles_agree(one: str | None, other: str | None) -> bool:
    """Whether two titles can be of the same work, allowing for a lost subtitle or a small change between versions."""
    if not one or not other:
        return False
    short_words, long_words = sorted((_title_words(one), _title_words(other)), key=len)
    short = "".join(short_words)
    long = "".join(long_words)
    if short == long:
        return bool(short)
    # Part I and Part II, or a paper and its supplement, differ in one word.
    if any(_DERIVED_WORK.fullmatch(word) for word in set(short_words) ^ set(long_words)):
        return False
    if _numerals(short_words) != _numerals(long_words[: len(short_words) + 1]):
        return False
    main_titles = {squash(re.split(r"[:?.] | [–—-] ", title)[0]) for title in (one, other)}
    cut_short = long.startswith(short) and (len(short) >= 30 or main_titles == {short})
    return cut_short or difflib.SequenceMatcher(None, short, long, autojunk=False).ratio() >= 0.8


def _title_words(title: str) -> list[str]:
    """The words of a title, without the "Retracted" that a publisher puts before it."""
    return words(re.sub(r"^retracted(?: article)?\W+", "", title, flags=re.I))


def _numerals(title_words: list[str]) -> list[str]:
    return [word for word in title_words if _NUMERAL.fullmatch(word)]


_AS_IN_PUBMED = re.compile(r"^([^,]*[a-z][^,]*) ([A-Z])\.?(?:[A-Z]\.?){0,2}$")


def may_be_same_person(followed: str, author: str) -> bool:
    """Whether an author may be a followed one, by family name and first given name.

    An initial agrees with any name that it begins. The followed name may be in PubMed's form, `Osei AB`.
    """
    wanted = words(given_family(_AS_IN_PUBMED.sub(r"\1, \2", followed)))
    found = words(author)
    if not (wanted and found) or wanted[-1] != found[-1]:
        return False
    if len(wanted) == 1:
        return True
    short, long = sorted((wanted[0], found[0]), key=len)
    is_initial = len(short) == 1
    return short == long or (is_initial and long.startswith(short))
