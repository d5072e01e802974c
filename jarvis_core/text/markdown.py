"""Putting other people's words into Markdown so that none becomes a link, a tag, an image or HTML."""

import re
from urllib.parse import quote

PRIVATE_FRONTMATTER = "---\nprivate: true\n---"
_SPECIAL = re.compile(r"[\\`*_\[\]<>#$~|]|&(?=#?\w+;)|%(?=%)|=(?==)|^[-+]|(?<=^\d)\.|(?<=^\d\d)\.", re.M)
_URL_PUNCTUATION = "%/:?#&=@+,;()"
_EMBED_START = re.compile(r"(?<=!)\[|<(?=[A-Za-z/!?])")
_LAST_WORD_IS_A_LETTER = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]\Z")


def heading_text(line: str) -> str:
    """A heading's words without the `#` signs that close it. The sign of a last word such as `C#` stays."""
    text = line.rstrip("# ")
    is_sharp = line[len(text) :].partition(" ")[0] == "#" and _LAST_WORD_IS_A_LETTER.search(text)
    return f"{text}#" if is_sharp else text


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def linked(text: str, url: str | None) -> str:
    if not url:
        return escaped(text)
    return f"[{escaped(text)}](<{quote(url, safe=_URL_PUNCTUATION)}>)"


def without_embeds(markdown: str) -> str:
    """A model's Markdown with its images and HTML disabled, and its other formatting kept.

    An image's URL would carry text to its host once it is shown.
    """
    return _EMBED_START.sub(lambda found: "&#91;" if found[0] == "[" else "&lt;", markdown)
