"""Telling a supplement from its paper, whose title, authors and DOI it usually prints."""

import re

_LABEL = r"(?:electronic )?(?:supplementa\w+|supporting) (?:information|materials?|appendix|data|methods)(?: for)?\W*"
SUPPLEMENT_LABEL = re.compile(_LABEL, re.I)
_LABELLED_TITLE = re.compile(rf"{_LABEL}(?:$|(?<=[:.–—-] ))", re.I)
_LABEL_LINE = re.compile(
    r"^ *(?:(?:electronic|online) )?(?:supplement(?:a[lr]y?)?|supporting)(?: online)? "
    r"(?:information|materials?|appendix|data|methods|figures?|tables?|notes?|text|content)"
    r"(?: and \w+)?(?: \(E?SI\))?(?: *(?:for|to)\b.*|\W*)$|^ *supplement (?:of|to)\W*$",
    re.I | re.M,
)
_ABSTRACT_LABEL = re.compile(r"^[^\w\n]*(?:A ?[Bb] ?[Ss] ?[Tt] ?[Rr] ?[Aa] ?[Cc] ?[Tt]|Summary|SUMMARY)\b", re.M)
_INTRODUCTION = re.compile(r"^[\d.I |]*introduction *$", re.I | re.M)
_CAPTION = re.compile(
    r"^ *(?P<word>Supplementa\w+ |e)?(?:Table|TABLE|Fig(?:ure|\.)|FIG(?:URE|\.)) ?(?P<letter>S-?)?\d+ ?(?:[.:|] |$)",
    re.M,
)
_FRONT_LINES = 4
_PAGES_SEARCHED = 12


def supplement_title(title: str) -> str:
    """The title with a prefix that tells it from the paper's."""
    if SUPPLEMENT_LABEL.match(title):
        return title
    return f"Supplementary information: {title}"


def is_supplement(title: str | None, texts: list[str], page_labels: list[str]) -> bool:
    """Whether a PDF with this title and these pages is a supplement.

    One sign is too weak alone. A paper points to its supplement, and a journal's extra issue numbers its pages S1, S2.
    """
    if title and _LABELLED_TITLE.match(title):
        return True
    if _ABSTRACT_LABEL.search(texts[0]):
        return False
    label = _LABEL_LINE.search(texts[0])
    if label and texts[0].count("\n", 0, label.start()) < _FRONT_LINES and not _INTRODUCTION.search(texts[0]):
        return True
    captions = [caption for text in texts[:_PAGES_SEARCHED] for caption in _CAPTION.finditer(text)]
    supplementary = [caption for caption in captions if caption["word"] or caption["letter"]]
    if len(supplementary) < len(captions):
        return False
    signs = (
        label is not None,
        bool(supplementary),
        any(re.fullmatch("S-?[12]", page_label) for page_label in page_labels[:2]),
        not any(_INTRODUCTION.search(text) for text in texts[:3]) and _opens_with_caption(texts[:2]),
    )
    return sum(signs) >= 2


def _opens_with_caption(texts: list[str]) -> bool:
    """Whether a caption comes before any text as long as a paper's opening."""
    opening = "\n".join(texts)
    caption = _CAPTION.search(opening)
    return caption is not None and caption.start() < 1200
