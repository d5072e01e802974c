"""How much of a paper's record is read correctly from its PDF, against its publisher's own markup."""

import difflib
import re
from collections import Counter
from typing import Any

from benchmarks.common import Table
from benchmarks.structured import PARTS, LabelledPaper, labelled_papers
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.convert.formats import pdf

MEASURES = ("Title", "Year", "Abstract", "Venue, or its abbreviation", "Volume with first page")
MIN_ABSTRACT_SIMILARITY = 0.9
_OMITTED_WORDS = ("and", "for", "in", "of", "on", "the")


def abstracts_agree(found: str, labelled: str) -> bool:
    """Whether the words are nearly the same. The markup often lacks the headings of a structured abstract."""
    matcher = difflib.SequenceMatcher(None, words(found), words(labelled), autojunk=False)
    return matcher.ratio() >= MIN_ABSTRACT_SIMILARITY


def venues_agree(found: str, labelled: str) -> bool:
    """Whether the name found is the labelled one, or shortens each of its main words in turn, as ISO 4 does."""
    pattern = ""
    for word in words(labelled):
        beginnings = "|".join(re.escape(word[:length]) for length in range(len(word), 0, -1))
        pattern += f"(?:{word})?" if word in _OMITTED_WORDS else f"(?:{beginnings})"
    return re.fullmatch(pattern, squash(found)) is not None


def verdicts_on(paper: LabelledPaper) -> dict[str, bool | None]:
    """Read the paper, and say for each of `MEASURES` whether it is right. None means that nothing was found."""
    labels = paper.labels
    reading = pdf.read(paper.path.read_bytes(), (), lambda step: None)
    printed = reading.metadata[0]
    fields = {pair.key: pair.value for pair in printed.bibliography}
    venue = fields.get("journal") or fields.get("booktitle")
    place = (fields.get("volume"), fields.get("pages", "").partition("-")[0])
    verdicts = (
        squash(reading.title) == squash(labels["title"]) if reading.title else None,
        printed.year in labels["years"] if printed.year else None,
        abstracts_agree(printed.abstract, labels["abstract"] or "") if printed.abstract else None,
        venues_agree(venue, labels["journal"]) if venue else None,
        place == (labels["volume"], labels["first_page"]) if all(place) else None,
    )
    return dict(zip(MEASURES, verdicts, strict=True))


def measure() -> Table:
    verdicts = {part: [verdicts_on(paper) for paper in labelled_papers(part)] for part in PARTS}
    rows: list[list[Any]] = [["Right", *PARTS]]
    for name in MEASURES:
        rows.append([name, *(_cell([paper[name] for paper in verdicts[part]]) for part in PARTS)])
    return Table(rows)


def _cell(verdicts: list[bool | None]) -> str:
    counts = Counter(verdicts)
    return f"{counts[True] / len(verdicts):.0%} ({counts[True]} of {len(verdicts)}; {counts[False]} wrong)"
