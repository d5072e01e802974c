"""The words that open an abstract, name the parts of a structured one, and follow its end."""

import re

ABSTRACT_LABEL = re.compile(r"(?:a ?b ?s ?t ?r ?a ?c ?t|s ?u ?m ?m ?a ?r ?y|zusammenfassung|résumé)\b[\s.:—–|-]*", re.I)
AFTER_ABSTRACT = re.compile(
    r"key ?words?\b|k e y w o r d s|index terms|ccs concepts|(?:[1I]\W*)?introduction$|©|ª ?\d{4}|copyright|citation:|"
    r"plain language|doi:|pacs\b|(?:author|editors?.|lay) summary|(?:please |how to |to )?cite this|"
    r"(?:jel|msc|ams|mathematics subject) (?:\w+ )?(?:class|codes)|abbreviations\b|this article is protected|"
    r"subject (?:areas?|categor|terms)|subjects (?-i:[A-Z][\w-]*(?:,? (?:and )?[A-Z][\w-]*)*),?$",
    re.I,
)
_PART_NAME = (
    r"(?:background|introduction|context|importance|rationale|objectives?|aims?|purpose|motivation|design|setting|"
    r"participants|patients|subjects|interventions?|materials?|methods?|methodology|measurements|outcomes?|measures|"
    r"results?|findings|discussion|conclusions?|interpretation|significance|relevance|implications|limitations|"
    r"(?:trial )?registration|case (?:presentation|report))"
)
_PART = re.compile(rf"(?:(?:main|principal|study|key) )?{_PART_NAME}(?:\W+(?:and|main|principal|{_PART_NAME}))*", re.I)
LAST_PART = re.compile(r"\b(?:Conclusions?|CONCLUSIONS?|Interpretation|INTERPRETATION)\b")


def part_name(text: str) -> str | None:
    """The name of the part of a structured abstract that this line begins."""
    part = _PART.match(text)
    is_label = part and text[0].isupper() and re.match(r"(?:\(s\))? ?(?:[:.—–]|$)| [A-Z]", text[part.end() :])
    return part[0].lower() if part and is_label else None


def is_part_heading(text: str) -> bool:
    """Whether the line holds the name of a part and nothing else."""
    return text[:1].isupper() and _PART.fullmatch(text.rstrip(": ")) is not None
