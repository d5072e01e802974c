"""Keeping our lines of a note's body current, around the person's.

What they type among our lines stays under the line that it followed. Our block is split there, so that their words
stand outside it from then on.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from jarvis_core.text.note_blocks import NotePart, as_block, block_id_of, line_key, line_keys, split_parts
from jarvis_pipeline.notes.content import NoteContent

# Where one of our lines can end, if words were typed after it: a link, a link's label or a word.
_POSSIBLE_END = re.compile(r"(?<=\))|(?<=\^jarvis-[0-9a-f]{12})|(?<=\S)(?=\s+\S)")


@dataclass
class _SortedLines:
    """What stands between a note's first marker and its last."""

    ours: list[str] = field(default_factory=list)
    """The `line_key` of each of our lines."""
    theirs: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The person's lines, by how many of ours come before them."""
    block_ids: dict[str, str] = field(default_factory=dict)
    """What labels one of our lines for links from other notes, by the line's key. A label on its own line has `\\n`."""

    def add_theirs(self, line: str) -> None:
        self.theirs[len(self.ours)].append(line)

    def add_ours(self, line: str) -> None:
        """`line` may also be blank, or only the label of the line before."""
        self.ours += line_keys([line])
        label = block_id_of(line)
        if label and self.ours and self.ours[-1] not in self.block_ids:
            self.block_ids[self.ours[-1]] = f" {label}" if line_keys([line]) else f"\n\n{label}"
        elif label:
            self.add_theirs(label)


def merged_body(lines: list[str], content: NoteContent, written: list[str], newline: str) -> list[str]:
    """The body's lines, each with its ending. `written` is from `line_keys`, for what we last wrote.

    Raises UnreadableError for damaged markers.
    """
    before, *middle, after = split_parts(lines)
    wanted = line_keys(content.lines)
    found = _sorted(middle, Counter(written) | Counter(wanted + line_keys(content.withheld)))
    if found.ours == wanted and all(part.is_untouched_block for part in middle if part.is_block):
        return lines
    for key in found.block_ids.keys() - set(wanted):
        found.theirs[found.ours.index(key) + 1].append(found.block_ids[key].strip())
    return [*before.lines, *_interleaved(content, _placed(found, wanted), found.block_ids, newline), *after.lines]


def _sorted(parts: list[NotePart], known: Counter[str]) -> _SortedLines:
    """Each known line counts as ours only as often as we wrote it, so that a copy of one is the person's."""
    found = _SortedLines()
    for part in parts:
        if part.is_untouched_block:
            known -= Counter(line_keys(part.lines))
    for part in parts:
        for line in part.lines:
            if part.is_untouched_block or (part.is_block and line.strip() and line.strip() == block_id_of(line)):
                found.add_ours(line)
                continue
            length = _length_of_ours(line, known) if part.is_block else 0
            if length:
                found.add_ours(line[:length])
                known[found.ours[-1]] -= 1
            if not length:
                found.add_theirs(line)
            elif line[length:].strip():
                found.add_theirs(line[length:].lstrip())
    return found


def _length_of_ours(line: str, known: Counter[str]) -> int:
    """How much of a line we wrote: all of it, none, or a beginning after which the person has typed."""
    ends = [*(end.start() for end in _POSSIBLE_END.finditer(line)), len(line)]
    return next((end for end in reversed(ends) if known[line_key(line[:end])] > 0), 0)


def _placed(found: _SortedLines, wanted: list[str]) -> dict[int, list[str]]:
    """The person's lines by how many of the wanted lines come before them. Their order never changes."""
    places = [0]
    for _, start, stop, new_start, new_stop in SequenceMatcher(None, found.ours, wanted, autojunk=False).get_opcodes():
        places += [min(new_start + offset + 1, new_stop) for offset in range(stop - start)]
    placed: dict[int, list[str]] = {}
    for count, lines in sorted(found.theirs.items()):
        if text := _without_blank_ends(lines):
            earlier = placed.get(places[count])
            placed[places[count]] = [*earlier, "", *text] if earlier else text
    return placed


def _interleaved(
    content: NoteContent, theirs: dict[int, list[str]], block_ids: dict[str, str], newline: str
) -> list[str]:
    unused_ids = dict(block_ids)
    pieces = [theirs[0]] if 0 in theirs else []
    block: list[str] = []
    count = 0
    for line in content.lines:
        block += (line + unused_ids.pop(line_key(line), "")).split("\n")
        count += bool(line)
        if line and count in theirs:
            pieces += [as_block(content.doc_id, _without_blank_ends(block)), theirs[count]]
            block = []
    if block:
        pieces.append(as_block(content.doc_id, _without_blank_ends(block)))
    lines = [line for piece in pieces for line in (*piece, "")][:-1]
    return [line if line.endswith(("\n", "\r")) else line + newline for line in lines]


def _without_blank_ends(lines: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
