"""Splitting a reference's author list into names."""

import re
from dataclasses import dataclass

_PARTICLE_WORDS = "van von de der den del della degli da das do dos du di la le el al ben bin ter ten zu zur st"
_PARTICLES = frozenset(_PARTICLE_WORDS.split())
_NOT_NAMES = re.compile(
    r"\bet\.? ?al\b\.?|\b(?:and|&) (?:\d+ )?(?:others|colleagues)\b|\((?:[Ee]ds?|[Hh]rsg|[Ee]ditors?)\.?\)"
    r"|\b(?:[Ee]ds\b\.?|ed\.|[Ee]ditors?\b)|…|\. ?\. ?\.|(?<=[ ,])(?:[JS]n?r|2nd|3rd|4th|III)\b\.?"
)
_CONJUNCTION = re.compile(r"(?:^| )(?:and|AND|et|und) | ?& ?")
_ORGANISATION = re.compile(
    r"\b(?:collaboration|consortium|organi[sz]ation|committee|commission|council|association|society|agency|ministry"
    r"|department|institutes?|university|group|team|cent(?:er|re)s?|office|bureau|foundation|administration|authority"
    r"|nations|union|network|project|programme|initiative|investigators|collaborators|services?|academy|panel"
    r"|federation|laboratory|corporation|government|national|international|world|inc|ltd|gmbh|of|for)\b",
    re.I,
)
_DOTTED_INITIALS = re.compile(r"(?:-?(?:[^\W\d_]|Yu|Ya|Th|Ch|Ph|Zh|Kh|Sh)[.-]+)+[^\W\d_]?")
_INITIALS_WITH_PARTICLE = re.compile(r"[A-Z]{1,2}[dv][A-Z]{1,2}\.?")
_GLUED_INITIAL = re.compile(r"(?<=\.)(?=[^\W\d_]{2})")
_GLUED_VANCOUVER = re.compile(r"^([A-Z][a-z]+)([A-Z]{1,3})\.?$")


@dataclass(frozen=True)
class Name:
    """A person's name, or an organisation's, which is all in `family`."""

    family: str
    given: str = ""

    def __str__(self) -> str:
        return f"{self.given} {self.family}".strip()


@dataclass(frozen=True)
class _Piece:
    """What stands between two separators of a list: a whole name, or one half of `Smith, J.`."""

    words: list[str]
    after_comma: bool = False
    is_organisation: bool = False


def split_names(text: str) -> list[Name]:
    """The people and organisations in an author list of any common style, in order."""
    pieces = _pieces(text)
    names: list[Name] = []
    while pieces:
        piece = pieces.pop(0)
        if piece.is_organisation:
            names.append(Name(" ".join(piece.words).rstrip(".")))
        elif pieces and _is_inverted_name(piece, pieces[0], is_first=not names):
            names.append(_person(piece.words, pieces.pop(0).words))
        else:
            names.extend(_whole_name(words) for words in _unseparated_names(piece.words))
    return [name for name in names if sum(map(str.isalpha, name.family)) > 1]


def _pieces(text: str) -> list[_Piece]:
    text = re.sub(r" (?=\.)|(?<=\.) (?=-)", "", _NOT_NAMES.sub(",", text.replace("‐", "-")))
    pieces = []
    for group in text.split(";"):
        for position, phrase in enumerate(re.split("[,，、]", group)):
            pieces.extend(_phrase_pieces(phrase.strip(), after_comma=position > 0))
    return [piece for piece in pieces if piece.words]


def _phrase_pieces(phrase: str, *, after_comma: bool) -> list[_Piece]:
    """Split at "and", unless it is within the name of an organisation."""
    pieces: list[_Piece] = []
    members = _CONJUNCTION.split(phrase)
    naming = [position for position, member in enumerate(members) if _names_organisation(member)]
    for position, member in enumerate(members):
        spaced = _GLUED_INITIAL.sub(" ", _GLUED_VANCOUVER.sub(r"\1 \2", member))
        words = [word.strip(":()[]*") for word in spaced.split() if any(map(str.isalpha, word))]
        is_person = bool(words) and (_is_initials(words[-1]) or words[0].endswith("."))
        if words and naming and (position in naming or (position < naming[-1] and not is_person)):
            return [*pieces, _Piece(" and ".join(members[position:]).split(), is_organisation=True)]
        pieces.append(_Piece(words, after_comma and position == 0))
    return pieces


def _names_organisation(text: str) -> bool:
    """Whether the text has a word such as "Council". `Council JA` is a person, and `CMS Collaboration` is not."""
    words = [word for word in text.split() if not _is_dotted(word)]
    is_person = len(words) < 2 or (len(words) == 2 and _is_initials(words[1]))
    return not is_person and bool(_ORGANISATION.search(text))


def _is_dotted(word: str) -> bool:
    """Whether the word can only be initials: `J`, `J.A.` or `J-P`, but not `JA`, which might be a family name."""
    return word.lstrip("-")[:1].isupper() and (len(word) == 1 or bool(_DOTTED_INITIALS.fullmatch(word)))


def _is_initials(word: str) -> bool:
    letters = word.replace("-", "").replace(".", "")
    return (
        _is_dotted(word) or (letters.isupper() and len(letters) <= 3) or bool(_INITIALS_WITH_PARTICLE.fullmatch(word))
    )


def _is_inverted_name(piece: _Piece, following: _Piece, *, is_first: bool) -> bool:
    """Whether two pieces are the family name and the given names of one person."""
    has_case = piece.words[0].lower() != piece.words[0].upper()
    if not following.after_comma or following.is_organisation or not has_case:
        return False
    family = [word for word in piece.words[:-1] if word.lower() not in _PARTICLES] + piece.words[-1:]
    given = [word for word in following.words if word not in _PARTICLES]
    if any(map(_is_dotted, family)) or (len(family) > 1 and _is_initials(family[-1]) and not family[0].isupper()):
        return False
    if all(map(_is_dotted, given)):
        return True
    if len(family) == 1:
        is_acronym = family[0].isupper() and not given[0].isupper()
        return not (is_acronym and len(given) > 1)
    if _is_initials(family[-1]):
        return False
    return all(map(_is_initials, given)) or (is_first and len(given) == 1)


def _unseparated_names(words: list[str]) -> list[list[str]]:
    """Split `Smith J.A. Doe B.`, where no mark separates the people."""
    if _is_initials(words[0]) or not _is_initials(words[-1]) or words[0].isupper():
        return [words]
    names = [[words[0]]]
    for word in words[1:]:
        if _is_initials(names[-1][-1]) and not _is_initials(word):
            names.append([])
        names[-1].append(word)
    return names


def _whole_name(words: list[str]) -> Name:
    """Read `Smith JA`, `J. A. Smith` or `Jane van Smith`."""
    if len(words) == 1:
        return Name(words[0].rstrip("."))
    four_initials = len(words[-1].rstrip(".")) == 4 and words[-1].isupper() and not words[-2].isupper()
    if not _is_dotted(words[0]) and (_is_initials(words[-1]) or four_initials):
        split = len(words) - 1
        while split > 1 and _is_dotted(words[split - 1]):
            split -= 1
        return _person(words[:split], words[split:])
    split = len(words) - 1
    if _is_initials(words[0]):
        split = next((index for index in range(1, split) if not _is_dotted(words[index])), split)
    else:
        split = next((index for index in range(1, split) if words[index].lower() in _PARTICLES), split)
    return _person(words[split:], words[:split])


def _person(family: list[str], given: list[str]) -> Name:
    # `Beethoven, L. van` has its particle after the given names.
    while len(given) > 1 and given[-1] in _PARTICLES:
        family, given = [given[-1], *family], given[:-1]
    family_name = " ".join(family).rstrip(".")
    in_capitals = family_name.isupper()
    given_names = " ".join(_given_name(word, in_capitals) for word in given)
    return Name(family_name.title() if in_capitals else family_name, given_names)


def _given_name(word: str, in_capitals: bool) -> str:
    """Write initials as `J. A.` or `J.-P.`, and a name in capitals in title case."""
    if _is_initials(word) or (word.isupper() and len(word) <= 5 and not in_capitals):
        letters = re.findall(r"-?(?:[A-Z][ahu]|[^\W\d_])", word)
        return " ".join(f"{letter}." for letter in letters if letter not in "dv").replace(" -", "-")
    return word.rstrip(".").title() if word.isupper() else word.rstrip(".")
