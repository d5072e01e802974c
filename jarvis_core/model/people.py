"""The people and organisations that write and edit works. `jarvis_core.text.names` reads them from text."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Person:
    """A personal name in its parts, or else an organisation."""

    family: str = ""
    given: str = ""
    particle: str = ""
    """The `van der` of Joost van der Meer."""
    suffix: str = ""
    """Such as `Jr.` or `III`."""
    organisation: str = ""

    @property
    def surname(self) -> str:
        """The name by which a work is cited: the family name with its particle, or the organisation."""
        return self.organisation or f"{self.particle} {self.family}".strip()

    @property
    def name(self) -> str:
        """The whole name in reading order, as `Document.authors` has it."""
        return " ".join(filter(None, (self.given, self.surname, self.suffix)))


OTHERS = Person(family="others")
"""Ends a list that its source has cut short, as BibTeX's `and others` does."""


def names_of(people: list[Person]) -> list[str]:
    return [person.name for person in people if person != OTHERS]
