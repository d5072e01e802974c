"""Putting other people's words into Markdown so that none becomes a link, a tag, an image or HTML."""

import re

PRIVATE_FRONTMATTER = "---\nprivate: true\n---"
_SPECIAL = re.compile(r"[\\`*_\[\]<>#$~|]|&(?=#?\w+;)|%(?=%)|=(?==)|^[-+]|(?<=^\d)\.|(?<=^\d\d)\.", re.M)
_LOADS = re.compile(r"(?<=!)\[|<(?=[A-Za-z/!?])")


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def without_embeds(markdown: str) -> str:
    """For a model's Markdown, which stays formatted. An image's URL would carry text to its host once it is shown."""
    return _LOADS.sub(lambda found: "&#91;" if found[0] == "[" else "&lt;", markdown)
