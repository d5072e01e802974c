"""Telling the lines that Jarvis wrote in a literature note from the person's own.

Ours stand in blocks, between two comment lines. The first names the paper and has a checksum of the block, so a
note's bytes alone say whether somebody has typed in it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from jarvis_core.errors import UnreadableError
from jarvis_core.home.files import checksum_of
from jarvis_core.text.strings import composed

PAPER_KEY = "jarvis_id"
"""The frontmatter key that holds the `doc_id` of the paper that a note is about."""
NAMED_KEY = "jarvis_names"
"""The property under which the library lists the further papers that a note's indexed text names."""
RECORD_KEYS = ("title", "aliases", "authors", "year", "venue", "doi", "arxiv", "pmid", "citekey", "keywords")
"""The frontmatter keys that repeat the paper's record."""
BEGIN = "<!-- jarvis:begin -->"
END = "<!-- jarvis:end -->"

_ID = "[0-9a-f]{12}"
_BEGIN = re.compile(rf"<!-- jarvis:begin(?: (?P<paper>{_ID}))?(?: (?P<checksum>[0-9a-f]{{16}}))? -->")
_MARKER = re.compile(r"(?<!\\)<!--\s*jarvis:|^\W*jarvis:(?:begin|end)\b")
_PAPER_IN_MARKER = re.compile(rf"jarvis:begin ({_ID})\b")
_PAPER_IN_LINK = re.compile(rf"\^jarvis-({_ID})")
# A formatter changes a list's bullets, and Obsidian puts a folder into a link when its note is moved.
_BULLET = re.compile(r"^\s*[*+] ")
_FOLDER_IN_LINK = re.compile(r"(?<=\[\[)[^\[\]|]*/")
# A formatter also drops the escapes, and the brackets around an address, that it finds needless.
_OPTIONAL_SYNTAX = re.compile(r"(?<=\]\()<|>(?=\))|\\(?=\W|_)")
_BLOCK_ID = re.compile(r"(?:^|\s)\^(?!jarvis-)[A-Za-z0-9-]+(?=\s*$)")


@dataclass(frozen=True)
class NotePart:
    """A run of a note's lines: a block without its markers, or what stands before, between or after the blocks."""

    lines: list[str] = field(default_factory=list)
    is_block: bool = False
    checksum: str | None = None

    @property
    def is_untouched_block(self) -> bool:
        return self.is_block and self.checksum == _block_checksum(self.lines)


def split_parts(lines: Iterable[str]) -> list[NotePart]:
    """The parts of a note's body, of which every second is a block. Raises UnreadableError for damaged markers."""
    parts = [NotePart()]
    for line in lines:
        is_in_block = parts[-1].is_block
        begin = _BEGIN.fullmatch(line.strip())
        if begin and not is_in_block:
            parts.append(NotePart(is_block=True, checksum=begin["checksum"]))
        elif line.strip() == END and is_in_block:
            parts.append(NotePart())
        elif _MARKER.search(line):
            raise _damaged()
        else:
            parts[-1].lines.append(line)
    if len(parts) == 1 or parts[-1].is_block:
        raise _damaged()
    return parts


def as_block(doc_id: str, lines: list[str]) -> list[str]:
    """The lines between their markers."""
    return [f"<!-- jarvis:begin {doc_id} {_block_checksum(lines)} -->", "", *lines, "", END]


def without_our_blocks(body: str) -> str:
    """The person's text. A block in which they have typed counts as theirs, until a sync has set their words apart."""
    if "jarvis:" not in body:
        return body
    try:
        parts = split_parts(body.split("\n"))
    except UnreadableError:
        return body
    return "\n\n".join("\n".join(part.lines) for part in parts if not part.is_untouched_block)


def without_markers(body: str) -> str:
    """The body as it is shown, where the markers are comments."""
    lines = ("" if line == END or _BEGIN.fullmatch(line) else line for line in body.split("\n"))
    return "\n".join(lines)


def line_key(line: str) -> str:
    """A checksum of what a line says, which its spacing, its line ending and a block id do not change."""
    plain = _FOLDER_IN_LINK.sub("", _BULLET.sub("- ", composed(_BLOCK_ID.sub("", line))))
    return checksum_of("".join(_OPTIONAL_SYNTAX.sub("", plain).split()).encode())


def line_keys(lines: Iterable[str]) -> list[str]:
    """The `line_key` of each line that says something."""
    return [line_key(line) for line in lines if _BLOCK_ID.sub("", line).strip()]


def block_id_of(line: str) -> str:
    """The `^id` that Obsidian puts at the end of a line, or on the next, when another note links to it. Or nothing."""
    found = _BLOCK_ID.search(line)
    return found[0].strip() if found else ""


def link_label(doc_id: str) -> str:
    """What ends a link to a paper, so that its title can be traced wherever the line is put. Obsidian hides it."""
    return f"^jarvis-{doc_id}"


def papers_in_markers(text: str) -> list[str]:
    return _PAPER_IN_MARKER.findall(text)


def papers_in_links(text: str) -> list[str]:
    return _PAPER_IN_LINK.findall(text)


def _block_checksum(lines: list[str]) -> str:
    return checksum_of("".join(line_keys(lines)).encode())


def _damaged() -> UnreadableError:
    return UnreadableError(
        f"its markers are damaged. Put a line `{BEGIN}` before the part that Jarvis wrote, and a line `{END}` after it."
    )
