"""A bibliography's entries as they are written, so that a change to one is noticed without parsing it."""

import json
import re
from typing import Any

from jarvis_core.errors import UnreadableError
from jarvis_core.home.files import checksum_of

ENTRY_START = re.compile(r"^(?=[ \t]*@\w+[ \t]*[{(])", re.M)
# Files that were joined end to end have a byte order mark before a record.
_RIS_START = re.compile(r"^\ufeff?(?=[ \t]*TY[ \t]+[-–—])", re.M)
_KEY = re.compile(r"@\w+[ \t]*[{(]\s*([^,\s]*)")


def entry_checksums(text: str) -> dict[str, str]:
    """A checksum of each entry, by citation key.

    Entries that share a key share one, and spacing makes no difference.
    """
    written: dict[str, str] = {}
    for entry in ENTRY_START.split(text):
        for key in _KEY.findall(entry):
            written[key] = written.get(key, "") + "".join(entry.split())
    return {key: checksum_of(entry.encode()) for key, entry in written.items()}


def ris_records(text: str) -> list[str]:
    """Each record of a RIS file, from its `TY` line up to the next."""
    return _RIS_START.split(text)[1:]


def csl_items(text: str) -> list[Any]:
    """The items of a CSL-JSON file: a list, a lone item, or a list under a key. Raises UnreadableError."""
    if not text.strip():
        raise UnreadableError("it is empty. Export it again.")
    try:
        content = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"it is not JSON (line {error.lineno}: {error.msg}). Export it again.") from None
    except (RecursionError, ValueError):
        raise UnreadableError("it is nested too deep, or has a number that is too long. Export it again.") from None
    if isinstance(content, dict):
        content = content.get("references") or content.get("items") or [content]
    return content if isinstance(content, list) else []


def record_checksum(record: Any) -> str:
    """The checksum of one of `ris_records` or `csl_items`. Spacing makes no difference."""
    written = record if isinstance(record, str) else json.dumps(record)
    return checksum_of("".join(written.split()).encode())
