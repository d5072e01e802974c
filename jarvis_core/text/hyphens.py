"""Joining the lines of a paragraph."""

import re
from collections.abc import Container

from jarvis_core.text.analyser import CJK

_BROKEN = re.compile(r"\b(\w+)([-‐]) *\n *(\w+)")
_CJK_BREAK = re.compile(f"(?<=[{CJK}，。、])(?<![\uac00-\ud7af]) *\n *(?=[{CJK}])")


def vocabulary(text: str) -> set[str]:
    """A document's words, apart from the halves of those broken at a line's end."""
    whole = re.sub(r"[-‐\u00ad] *\n *\w+", "_", text.lower()).replace("‐", "-")
    return {word.strip(".,;:()[]“”\"'?!") for word in set(whole.split())}


def unwrap(text: str, known: Container[str]) -> str:
    """Join the lines. A hyphen at a line's end goes, unless the `known` words suggest a compound like `well-known`."""

    def mend(match: re.Match[str]) -> str:
        before, hyphen, after = match.groups()
        head = before.lower()
        tail = after.lower()
        if tail in ("and", "or", "und", "oder") and head + tail not in known:
            return f"{before}{hyphen} {after}"
        in_capitals = before.isupper() and after.isupper()
        one_word = (head + tail).isalpha() and (after.islower() or in_capitals)
        compound = f"{head}-{tail}" in known or (len(head) > 3 and len(tail) > 3 and head in known and tail in known)
        if one_word and (head + tail in known or not compound):
            return f"{before}{after}"
        return f"{before}{hyphen}{after}"

    if not text.isascii():
        text = _CJK_BREAK.sub("", re.sub("\u00ad\\s*", "", text))
    if re.search(r"[-‐] *\n", text):
        text = _BROKEN.sub(mend, text)
    return " ".join(text.split())
