"""What is wrong with a draft, and where in the person's own files that is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")
_MARKDOWN_NOT_TYPESET = re.compile(r"<!--(?s:(?!<!--).)*?-->|^(```|~~~)(?s:.*?)^\1|`[^`\n]+`", re.M)


@dataclass(frozen=True)
class Place:
    file: str | None = None
    line: int | None = None


NOWHERE = Place()


@dataclass(frozen=True)
class Problem:
    severity: Literal["error", "warning"]
    """An error stopped the PDF, and a warning did not."""
    file: str | None
    line: int | None
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}" if place else self.message


def error(message: str, place: Place = NOWHERE) -> Problem:
    return Problem("error", place.file, place.line, message)


def warning(message: str, place: Place = NOWHERE) -> Problem:
    return Problem("warning", place.file, place.line, message)


class Sources:
    """The files that went into a PDF, with the one that was compiled first."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.main = next(iter(texts))
        self._typeset = {name: without_comments(name, text) for name, text in texts.items()}

    def places(self, pattern: str) -> Iterator[Place]:
        """Where the pattern matches in the .md and .tex files, outside comments and code."""
        for name, text in self._typeset.items():
            if not name.lower().endswith(".bib"):
                yield from _places_in(name, text, pattern)

    def first(self, pattern: str) -> Place:
        """The first match in any of the files, preferring typeset text. Without one, the main file as a whole."""
        anywhere = (place for name, text in self.texts.items() for place in _places_in(name, text, pattern))
        return next(self.places(pattern), None) or next(anywhere, Place(self.main))

    def citations_of(self, key: str) -> list[Place]:
        return list(self.places(rf"(?:@\{{?|[{{,]|^)[ \t]*{re.escape(key)}(?![\w:./-]?\w)")) or [Place(self.main)]

    def entry(self, key: str) -> Place | None:
        """Where a .bib file defines the key."""
        place = self.first(rf"^[ \t]*@\w+[ \t]*[{{(]\s*{re.escape(key)}\s*,")
        return place if place.line else None


def without_comments(name: str, text: str) -> str:
    """The text without what TeX does not interpret, and with every line where it was."""
    pattern = _MARKDOWN_NOT_TYPESET if name.lower().endswith(".md") else _LATEX_COMMENT
    return pattern.sub(lambda found: "\n" * found[0].count("\n"), text)


def _places_in(name: str, text: str, pattern: str) -> Iterator[Place]:
    for found in re.finditer(pattern, text, re.M):
        yield Place(name, text.count("\n", 0, found.start()) + 1)
