"""Reading a file only while it is what the scan saw."""

import hashlib
from pathlib import Path


class ChangedError(Exception):
    """The file is no longer what the scan saw. The next scan deals with it."""


def read_unchanged(path: str, key: str) -> bytes:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise ChangedError from error
    if not key.startswith(hashlib.sha256(data).hexdigest()):
        raise ChangedError
    return data
