"""A Markdown note, read as Obsidian shows it."""

import codecs
import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote

from jarvis_core.errors import UnreadableError
from jarvis_core.lists import distinct
from jarvis_core.text.frontmatter import Frontmatter, split_frontmatter
from jarvis_core.text.note_blocks import without_our_blocks
from jarvis_core.text.strings import printable

FENCED_CODE = r"^[ \t>]*(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*\n(?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
CODE = rf"(?P<code>{FENCED_CODE}|``[^\n]{{1,500}}?``|`[^`\n]+`)"
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_PASTED_FILE = re.compile(r"data:[\w/+.-]+;base64,[A-Za-z0-9+/=]+")
_WIKILINK = r"!?\[\[(?P<wikilink>[^\[\]\n]+)\]\]"
_MARKUP = re.compile(
    rf"{CODE}|(?P<comment>%%(?s:.*?)%%)|{_WIKILINK}|\[(?P<label>[^\[\]\n]*)\]\(<?(?P<target>[^():\n]*?\.md)[^()\n]*\)",
    re.M,
)
_TAG = re.compile(
    rf"{CODE}|(?:(?<![^\s*_=~>%])|(?<=[^\]]\())#(?P<tag>[^\s!-,.:-@\[-^`{{-~\u2000-\u200c\u2010-\u206f，。、]+)", re.M
)


@dataclass(frozen=True)
class Note:
    frontmatter: Frontmatter
    body: str
    """The text after the frontmatter, with wikilinks read as their labels, and without %%comments%%.

    What Jarvis wrote in a literature note is left out, since the library has it already.
    """
    tags: list[str]
    links: list[str]
    """The notes that it links to, as `link_target` spells them."""
    warnings: list[str]
    text: str
    """The whole file, with its frontmatter and comments."""


def decode(data: bytes) -> tuple[str, list[str]]:
    """The text of a file, and a warning where its encoding is a guess."""
    from bs4 import UnicodeDammit

    # UnicodeDammit takes an empty result for a failure, and logs a warning of its own.
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "", []
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    guessed = not (decoded.original_encoding or "utf").startswith("utf")
    nuls_allowed = 0 if guessed else max(1, len(text) / 100)
    if text.rstrip("\0").count("\0") > nuls_allowed or text.startswith("%PDF-"):
        raise UnreadableError("it is not a text file. Give it its real extension, or save it as UTF-8.")
    warning = f"it is not UTF-8 and was read as {decoded.original_encoding}. If letters look wrong, save it as UTF-8."
    lines = (line.rstrip() for line in _COLOUR_CODE.sub("", text).replace("\xa0", " ").splitlines())
    cleaned = unicodedata.normalize("NFC", printable("\n".join(lines)))
    warnings = [warning] if guessed else []
    return cleaned, warnings


def parse_note(data: bytes) -> Note:
    text, warnings = decode(data)
    text = _PASTED_FILE.sub("", text).strip("\n")
    frontmatter, body = split_frontmatter(text + "\n")
    body = without_our_blocks(body)
    if frontmatter.problem:
        warnings.append(f"its frontmatter was read as plain text ({frontmatter.problem}). Correct the YAML.")
    links: list[str] = []
    for values in frontmatter.fields.values():
        for value in values:
            as_labels(value, links)
    readable = as_labels(body, links).strip()
    return Note(
        frontmatter=frontmatter,
        body=readable,
        tags=_tags(frontmatter, body),
        links=distinct(link for link in links if link),
        warnings=warnings,
        text=text,
    )


def as_labels(text: str, links: list[str] | None = None) -> str:
    """Replace links to notes by what Obsidian shows for them, and add their targets to `links`."""

    def label(match: re.Match[str]) -> str:
        if match["code"] or match["comment"]:
            return match["code"] or ""
        if match["wikilink"]:
            target, _, shown = match["wikilink"].replace("\\|", "|").partition("|")
            if match[0].startswith("!") or not shown:
                shown = " > ".join(part for part in target.split("#") if part and not part.startswith("^"))
        else:
            target = unquote(match["target"])
            shown = match["label"]
        if links is not None:
            links.append(link_target(target.partition("#")[0]))
        return shown.strip()

    return _MARKUP.sub(label, text) if "[" in text or "%%" in text else text


def link_target(path: str) -> str:
    return unicodedata.normalize("NFC", path).strip().lower().removesuffix(".md")


def _tags(frontmatter: Frontmatter, body: str) -> list[str]:
    """The tags that are listed in the frontmatter and those in the body, in lower case."""
    names = []
    for value in frontmatter.values("tags", "tag"):
        names += re.split(r"[\s,;]+", as_labels(value))
    if "#" in body:
        names += [match["tag"].rstrip("_/") for match in _TAG.finditer(body) if match["tag"]]
    cleaned = (name.strip("#'\"“”‘’/").lower() for name in names)
    return distinct(name for name in cleaned if name and not name.isdigit())
