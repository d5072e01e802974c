"""Telling pdfLaTeX how to set each character of a draft that is not ASCII."""

import re
import unicodedata

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from jarvis_web.typesetting.problems import Problem, Sources, warning

_EMS_OF_SPACE = {"\u2001": 1, "\u2003": 1, "\u3000": 1, "\u2000": 0.5, "\u2002": 0.5, "\u2007": 0.5, "\u200a": 0.08}
_EMS_OF_SPACE |= {"\u2004": 0.33, "\u00a0": 0.33, "\u2005": 0.25, "\u2008": 0.28, "\u205f": 0.22}
_THIN_SPACE_EMS = 0.167
_UNBREAKABLE_SPACES = "\u00a0\u2007\u2009\u202f"
_BINARY_OPERATORS = "±∓×÷·⋅−∗∘∙∧∨∩∪⊕⊖⊗⊘⊙∖"
_MATHS_COMMAND = re.compile(r"\\ensuremath\{(\\[A-Za-z]+)\}")
_NEEDS_SHAPING = re.compile("[\u0590-\u08ff\u0900-\u0dff\u0f00-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CLOSING_PUNCTUATION = "、。，．：；！？）」』】》"


def declarations(text: str) -> str:
    """A `\\JarvisDeclare` for each such character of the text, in both cases, since styles change those."""
    used = "".join(set(text))
    characters = sorted(character for character in {*used, *used.upper(), *used.lower()} if not character.isascii())
    return "".join(
        f"\\JarvisDeclare{{{character}}}{{{_code(character)}}}{{{_in_text(character)}}}{{{_in_maths(character)}}}%\n"
        for character in characters
    )


def character_problems(drawn: list[str], lacking: list[str], sources: Sources) -> list[Problem]:
    """Warnings for the characters that no font has, and for the first one of a script that TeX cannot join."""
    problems = []
    for character in lacking:
        name = f"U+{_code(character)} {unicodedata.name(character, '')}".strip()
        message = f"No font has the character {name}, so the PDF shows a box in its place. Replace or delete it."
        problems.append(warning(message, sources.first(re.escape(character))))
    if unshaped := [character for character in drawn if _NEEDS_SHAPING.match(character)]:
        script = unicodedata.name(unshaped[0], "this").split()[0].title()
        message = (
            f"pdfLaTeX sets {script} letters one by one from left to right, so these words are not written properly. "
            "Transliterate them, or add them as an image."
        )
        problems.append(warning(message, sources.first(re.escape(unshaped[0]))))
    return problems


def _code(character: str) -> str:
    return f"{ord(character):04X}"


def _blank(character: str) -> str | None:
    """The TeX for a space or an invisible character, or None for any other."""
    category = unicodedata.category(character)
    if category == "Zs":
        width = f"{_EMS_OF_SPACE.get(character, _THIN_SPACE_EMS)}em"
        return f"\\leavevmode\\kern{width}\\relax" if character in _UNBREAKABLE_SPACES else f"\\hspace{{{width}}}"
    if category in ("Zl", "Zp"):
        return "\\space"
    if character == "\u200b":
        return "\\allowbreak"
    return "" if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, "") else None


def _in_text(character: str) -> str:
    blank = _blank(character)
    if blank is not None:
        return blank
    glyph = f"\\JarvisGlyph{{{_code(character)}}}"
    # Chinese and Japanese have no spaces, and a line may break before any character but closing punctuation.
    may_break = unicodedata.east_asian_width(character) in ("W", "F") and character not in _CLOSING_PUNCTUATION
    return f"\\leavevmode\\hskip0pt plus.1em{glyph}" if may_break else glyph


def _in_maths(character: str) -> str:
    blank = _blank(character)
    if blank is not None:
        return blank
    glyph = f"\\JarvisMathGlyph{{{_code(character)}}}"
    if character in _BINARY_OPERATORS:
        glyph = f"\\mathbin{{{glyph}}}"
    elif unicodedata.category(character) == "Sm":
        glyph = f"\\mathrel{{{glyph}}}"
    else:
        glyph = f"{{{glyph}}}"
    command = _MATHS_COMMAND.fullmatch(get_builtin_uni2latex_dict().get(ord(character), ""))
    return f"\\ifdefined{command[1]}\\expandafter{command[1]}\\else{glyph}\\fi" if command else glyph
