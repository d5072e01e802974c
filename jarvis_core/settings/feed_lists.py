"""Reading the ISSNs and the addresses that the digest's settings list."""

import re
from urllib.parse import urlsplit

_ISSN = re.compile(r"(?:[ep]?-?ISSN:?\s*)?(\d{4})[-‐‑–— ]?(\d{3}[\dX])", re.I | re.A)


def checked_issns(typed: tuple[str, ...]) -> tuple[str, ...]:
    """Each ISSN as `1234-567X`."""
    return tuple(map(_checked_issn, typed))


def _checked_issn(typed: str) -> str:
    match = _ISSN.fullmatch(typed)
    if not match:
        raise ValueError("give each journal's ISSN, such as 2050-084X")
    issn = f"{match[1]}-{match[2].upper()}"
    digits = [10 if digit == "X" else int(digit) for digit in issn.replace("-", "")]
    if sum(digit * weight for digit, weight in zip(digits, range(8, 0, -1), strict=True)) % 11:
        raise ValueError(f"{issn} has a wrong check digit, so look for a typo")
    return issn


def split_urls(value: object) -> object:
    """Read a string as a list of URLs. A comma or semicolon separates two only where a new one begins."""
    if not isinstance(value, str):
        return value
    return [url for url in re.split(r"[,;]*\s+|[,;](?=https?://)|[,;]$", value.strip()) if url]


def checked_urls(urls: tuple[str, ...]) -> tuple[str, ...]:
    for url in urls:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("give each feed's address, starting with https://")
        if "@" in parts.netloc:
            raise ValueError("give an address with no user name or password")
    return urls
