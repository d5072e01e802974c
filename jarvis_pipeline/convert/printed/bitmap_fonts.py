"""Restoring the ligatures, dashes and quotation marks that TeX's bitmap fonts give as control characters."""

import re

from jarvis_core.text.strings import printable
from jarvis_pipeline.convert.printed.page import Span

_T1_LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_OT1_LIGATURES = {"\x0b": "ff", "\x0c": "fi", "\x0d": "fl", "\x0e": "ffi", "\x0f": "ffl"}
_T1_PUNCTUATION = {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—"}
_CHARACTERS = _T1_LIGATURES | _OT1_LIGATURES | _T1_PUNCTUATION
_CODE = "[" + "".join(_CHARACTERS) + "]"
# Maths fonts keep Greek letters and signs at the same codes, so a code counts only inside a word or a range.
_CODE_IN_TEXT = re.compile(rf"(?<=[A-Za-z][a-z]){_CODE}|{_CODE}(?=[A-Za-z][a-z])|(?<=[a-z.,])\x11|(?<=\d)\x15(?=\d)")


def restored_text(span: Span) -> str:
    """The span's text, with `coefficient` where `Span.text` has `coe cient`."""
    if span.raw_text is None:
        return span.text
    return printable(_CODE_IN_TEXT.sub(lambda code: _CHARACTERS[code[0]], span.raw_text))
