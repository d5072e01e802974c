"""Keeping our keys of a note's frontmatter current. Every other line stays as the person typed it."""

import json
import re
from dataclasses import dataclass

import yaml

from jarvis_core.errors import UnreadableError
from jarvis_core.home.files import checksum_of
from jarvis_core.text.frontmatter import split_frontmatter
from jarvis_core.text.strings import composed
from jarvis_pipeline.notes.content import FieldValue

_KEY = re.compile(r"""["']?([\w-]+)["']?[ \t]*:(?:\s|$)""")
_CONTINUATION = re.compile(r"[ \t]+\S|-(?:\s|$)")
# Obsidian writes all of the frontmatter again, with its own quotes and lists, when one property is edited.
_YAML_SYNTAX = re.compile(r"""[\s"'\\\[\],-]""")
_NO_WRAPPING = 10**6


@dataclass(frozen=True)
class _Entry:
    """A key with the lines of its value, or a line that belongs to no key."""

    key: str | None
    lines: list[str]


def field_keys(fields: dict[str, FieldValue]) -> dict[str, str]:
    """The checksums by which these keys are later known to be as we wrote them."""
    return {key: _checksum(_dumped(key, value, "\n")) for key, value in fields.items()}


def merged_frontmatter(
    lines: list[str], fields: dict[str, FieldValue], ours: dict[str, list[str]], newline: str
) -> list[str]:
    """The lines between the two `---`, with our keys brought up to date. `ours` has checksums from `field_keys`.

    A key whose value the person has changed is theirs. `private` is never taken out, since their words may rely on it.
    """
    before = _parsed(lines)
    wanted = field_keys(fields)
    entries = _entries(lines)
    merged: list[str] = []
    outdated = set()
    for entry in entries:
        key = entry.key or ""
        checksum = _checksum(entry.lines) if key in ours and key != "private" else None
        if checksum not in ours.get(key, ()) or checksum == wanted.get(key):
            merged += entry.lines
        else:
            outdated.add(key)
            merged += _dumped(key, fields[key], newline) if key in fields else []
    present = {entry.key for entry in entries} | before.keys()
    for key, value in fields.items():
        if key not in present:
            merged += _dumped(key, value, newline)
    after = _parsed(merged)
    if any(after.get(key) != values for key, values in before.items() if key not in outdated):
        raise UnreadableError("its frontmatter is in a form that Jarvis cannot add to. Put each key on its own line.")
    return merged


def _parsed(lines: list[str]) -> dict[str, list[str]]:
    text = "".join(f"{line.rstrip()}\n" for line in ("---", *lines, "---"))
    frontmatter, _ = split_frontmatter(text)
    if frontmatter.problem:
        raise UnreadableError(f"its frontmatter cannot be read or added to ({frontmatter.problem}). Correct the YAML.")
    return frontmatter.fields


def _entries(lines: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    for line in lines:
        last = next((entry for entry in reversed(entries) if entry.key), None)
        if last and _CONTINUATION.match(line):
            # Blank lines and comments in the middle of a value are part of it.
            between: list[str] = []
            while entries[-1] is not last:
                between = entries.pop().lines + between
            last.lines.extend([*between, line])
        else:
            key = _KEY.match(line)
            entries.append(_Entry(key[1].lower() if key else None, [line]))
    return entries


def _dumped(key: str, value: FieldValue, newline: str) -> list[str]:
    """The id is always quoted, since other readers of YAML take one such as `12e456789012` for a number."""
    if isinstance(value, str) and re.fullmatch("[0-9a-f]{12}", value):
        return [f'{key}: "{value}"{newline}']
    text = yaml.safe_dump({key: value}, allow_unicode=True, width=_NO_WRAPPING)
    return [f"  {line}{newline}" if line.startswith("-") else f"{line}{newline}" for line in text.splitlines()]


def _checksum(lines: list[str]) -> str:
    """It covers the values as they are read, and the words around them, such as a comment."""
    text = composed("".join(lines))
    values = list(_parsed(text.splitlines()).values())
    return checksum_of(json.dumps([values, _YAML_SYNTAX.sub("", text)]).encode())
