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
    """One line. A hyphen at a line's end goes, unless the document suggests a compound such as `well-known`."""

    def mend(match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[3].lower()
        if tail in ("and", "or", "und", "oder") and head + tail not in known:
            return f"{match[1]}{match[2]} {match[3]}"
        in_capitals = match[1].isupper() and match[3].isupper()
        one_word = (head + tail).isalpha() and (match[3].islower() or in_capitals)
        compound = f"{head}-{tail}" in known or (len(head) > 3 and len(tail) > 3 and head in known and tail in known)
        return match[1] + ("" if one_word and (head + tail in known or not compound) else match[2]) + match[3]

    if not text.isascii():
        text = _CJK_BREAK.sub("", re.sub("\u00ad\\s*", "", text))
    return " ".join((_BROKEN.sub(mend, text) if re.search(r"[-‐] *\n", text) else text).split())
