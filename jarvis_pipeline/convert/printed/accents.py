"""Putting back on their letters the accents that a typesetter has drawn separately."""

import re

from jarvis_core.text.strings import composed

_COMBINING = {"´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327"}
_VOWELS = "aeiouyıAEIOUY"
_BEARERS = {"˜": "anoANO", "ˇ": "cenrszCENRSZ", "¸": "csCS", "`": "aeiouı"}
_ACCENT = "[" + "".join(_COMBINING) + "]"
_ANY_ACCENT = re.compile(_ACCENT)
_WITH_NEIGHBOURS = re.compile(rf"(?P<before>[^\W\d_ˆˇ])(?P<accent>{_ACCENT})(?P<space> (?=[a-z]))?(?P<after>[a-zı]?)")


def with_accents_attached(text: str) -> str:
    """`K¨onig`, as TeX prints it, and `Ko¨nig`, as some publishers do, both become `König`."""
    return _WITH_NEIGHBOURS.sub(_attached, text) if _ANY_ACCENT.search(text) else text


def _attached(found: re.Match[str]) -> str:
    before, accent, space, after = found.groups("")
    bearers = _BEARERS.get(accent, _VOWELS)
    if after and not space and after in bearers:
        return before + composed(after.replace("ı", "i") + _COMBINING[accent])
    is_apostrophe = not after and found.string[found.end() : found.end() + 1].isupper()
    if before not in bearers or is_apostrophe:
        return found[0]
    # A space after an acute or a grave accent often ends the word. After any other it comes of the accent's width.
    gap = space if accent in "´`" else ""
    return composed(before.replace("ı", "i") + _COMBINING[accent]) + gap + after
