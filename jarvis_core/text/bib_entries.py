"""A BibTeX file's entries as they are written, so that a change to one is noticed without parsing it."""

import re

from jarvis_core.home.files import checksum_of

ENTRY_START = re.compile(r"^(?=[ \t]*@\w+[ \t]*[{(])", re.M)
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
