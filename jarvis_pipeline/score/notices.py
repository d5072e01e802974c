"""Telling what a feed gives that nobody wants picked. Where no field says so, the title does."""

import re

from jarvis_pipeline.store.records import FeedPaper

# "Correction to scaling in thin films" is a paper, so that word needs a colon or a quoted title after it.
_NOTICE = re.compile(
    r"(?:corrigendum|erratum|(?:author|publisher) correction|retraction not(?:e|ice)|expression of concern)\b"
    r"|(?:correction|retraction)(?: to| for| of)?\s*(?:[:“\"‘]|$)",
    re.I,
)
_FRONT_MATTER = re.compile(
    r"(?:editorial board|issue information|(?:table of )?contents|(?:front|back) (?:matter|cover)|cover image|masthead)"
    r"\s*(?:$|[:(/–‐-])",
    re.I,
)
_RETRACTED = re.compile(r"(?:retracted(?: article)?|withdrawn)\s*:", re.I)


def is_notice(paper: FeedPaper) -> bool:
    reads_as_one = paper.is_published and (_NOTICE.match(paper.title) or _FRONT_MATTER.match(paper.title))
    return paper.is_notice or bool(reads_as_one)


def is_retracted(paper: FeedPaper) -> bool:
    is_withdrawn = any(update.type == "withdrawal" for update in paper.metadata.updates)
    return paper.metadata.retracted or is_withdrawn or bool(_RETRACTED.match(paper.title))
