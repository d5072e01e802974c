"""Names as RIS has them: `Family, Given, Suffix`.

As in EndNote, an organisation ends in a comma, and a comma that is part of a name is doubled.
"""

import json
import re
from contextlib import suppress

from jarvis_core.model.people import Person
from jarvis_core.text.names import parse_person, person_from_parts
from jarvis_core.text.strings import one_line

_SEPARATOR = re.compile(r"(?<!,),(?!,)")
_WITH_INITIALS_LAST = re.compile(r"(.*[a-z].*|[A-Z-]{2,}) ((?:[A-Z]\.?-?){1,3})")


def ris_name(person: Person) -> str:
    if person.organisation:
        return f"{_doubled(person.organisation)},"
    parts = [_doubled(part) for part in (person.surname, person.given, person.suffix)]
    if person.suffix:
        return ", ".join(parts)
    if person.given:
        return ", ".join(parts[:2])
    # Several words with no comma would be read as a given name and a family name.
    return f"{parts[0]}, ," if " " in parts[0] else parts[0]


def person_in_ris(name: str) -> Person:
    parts = [part.replace(",,", ",").strip() for part in _SEPARATOR.split(name)]
    if len(parts) == 1:
        abbreviated = _WITH_INITIALS_LAST.fullmatch(parts[0])
        person = parse_person(parts[0]) if " " in parts[0] else Person(family=parts[0])
        return person_from_parts(*abbreviated.groups()) if abbreviated and not person.organisation else person
    if len(parts) == 2 and not parts[1]:
        return Person(organisation=parts[0])
    return person_from_parts(parts[0], parts[1], ", ".join(filter(None, parts[2:])))


def exact_name(person: Person) -> str:
    """The name in its parts, for one that `person_in_ris` would split otherwise."""
    return json.dumps({part: text for part, text in vars(person).items() if text}, ensure_ascii=False)


def person_in_exact_name(text: str) -> Person | None:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        return Person(**{part: one_line(value) for part, value in json.loads(text).items()})
    return None


def _doubled(text: str) -> str:
    """A closing comma is followed by a space, to keep it apart from the comma that ends the part."""
    return re.sub(",$", ", ", text.replace(",", ",,"))
