"""The bytes of a note: a new one, or the person's file with our part brought up to date."""

import codecs
import re

from jarvis_core.errors import UnreadableError
from jarvis_core.text.note_blocks import PAPER_KEY, as_block, papers_in_markers
from jarvis_pipeline.notes.body import merged_body
from jarvis_pipeline.notes.content import NoteContent
from jarvis_pipeline.notes.frontmatter import merged_frontmatter
from jarvis_pipeline.store.literature_notes import LiteratureNote

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}
_NEWLINE = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_PAPER_FIELD = re.compile(rf"""(?:\A|[\r\n])["']?{PAPER_KEY}["']?:[ \t]*["']?([0-9a-f]{{12}})\b""")


def new_note(content: NoteContent) -> bytes:
    frontmatter = "".join(merged_frontmatter([], content.fields, {}, "\n"))
    block = "\n".join(as_block(content.doc_id, content.lines))
    return f"---\n{frontmatter}---\n{block}\n\n".encode()


def updated_note(data: bytes, content: NoteContent, last: LiteratureNote) -> bytes:
    """The note keeps its encoding and its line endings. Raises UnreadableError where it must be left as it is."""
    bom = _bom_of(data)
    try:
        text = data.removeprefix(bom).decode(_ENCODINGS[bom])
    except UnicodeDecodeError:
        raise UnreadableError("it is not UTF-8. Save it as UTF-8.") from None
    if set(papers_in_markers(text)) - {content.doc_id}:
        raise UnreadableError("it has the markers of another paper's note. Delete those lines.")
    first_ending = _NEWLINE.search(text)
    newline = first_ending[0] if first_ending else "\n"
    lines = _LINE.findall(text)
    opening, closing = _fences(lines)
    if closing is None:
        lines = [f"---{newline}", f"---{newline}", *lines]
        opening, closing = 0, 1
    body = merged_body(lines[closing + 1 :], content, last.lines, newline)
    frontmatter = merged_frontmatter(lines[opening + 1 : closing], content.fields, last.own_fields(), newline)
    return bom + "".join([*lines[: opening + 1], *frontmatter, lines[closing], *body]).encode(_ENCODINGS[bom])


def paper_of(data: bytes) -> str | None:
    """The `doc_id` that a note's frontmatter gives, even where the frontmatter is damaged."""
    found = _PAPER_FIELD.search(_readable(data))
    return found[1] if found else None


def is_note_of(data: bytes, doc_id: str) -> bool:
    """Whether the file still says, in its frontmatter or in a marker, that it is this paper's note."""
    return paper_of(data) == doc_id or doc_id in papers_in_markers(_readable(data))


def _bom_of(data: bytes) -> bytes:
    return next(bom for bom in _ENCODINGS if data.startswith(bom))


def _readable(data: bytes) -> str:
    return data.decode(_ENCODINGS[_bom_of(data)], errors="replace")


def _fences(lines: list[str]) -> tuple[int, int | None]:
    """The indexes of the lines that open and close the frontmatter. The second is None where there is none."""
    opening = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines and lines[opening].strip() == "---":
        for index in range(opening + 1, len(lines)):
            if lines[index].rstrip() in ("---", "..."):
                return opening, index
        raise UnreadableError("its frontmatter has no closing `---`. Add that line.")
    if _PAPER_FIELD.search("".join(lines)):
        raise UnreadableError("its frontmatter is not at the top. Make `---` its first line again.")
    return opening, None
