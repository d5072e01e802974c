"""Decoding a download by the charset that its server names."""

import codecs
import re

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Python has codecs by these names, but no page is written in them.
_NOT_CHARSETS = ("undefined", "idna", "punycode", "unicode-escape", "raw-unicode-escape", "charmap")
# Pages with these labels use the larger character set, since browsers read them so.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def declared_text(body: bytes, content_type: str) -> str | None:
    """The text of `body`. None if the header names no charset that fits it, or a byte-order mark overrules it."""
    label = _CHARSET.search(content_type)
    if not label or body.startswith(_BYTE_ORDER_MARKS):
        return None
    try:
        codec = codecs.lookup(label[1]).name
        return None if codec in _NOT_CHARSETS else body.decode(_SUPERSETS.get(codec, codec))
    except (LookupError, UnicodeError):
        return None
