"""Keys made from content. They are stored, so a change here loses every batch and every note's id."""

import hashlib


def key_of(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def number_key(*parts: object) -> int:
    """A key for tables with a row per page or chunk, where integers join fastest. 0 is kept for "none"."""
    return int(key_of(*parts)[:16], 16) >> 1 or 1
