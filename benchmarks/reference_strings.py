"""How well single reference strings are parsed: F1 per field on GROBID's labelled references."""

import re
from dataclasses import dataclass
from typing import Any

from benchmarks.common import Table, read_jsonl, shared
from jarvis_core.text.strings import squash
from jarvis_pipeline.references.parsing.names import split_names
from jarvis_pipeline.references.parsing.parser import parse_reference

FIELDS = {
    "authors": "All authors",
    "first_family_name": "First author's family name",
    "year": "Year",
    "title": "Title",
    "venue": "Venue",
    "volume": "Volume",
    "first_page": "First page",
}
KEPT_LABELS = ("author", "editor", "title", "date", "volume", "issue", "page", "publisher")
MERGED_LABELS = {
    "journal": "venue",
    "book": "venue",
    "organisation": "publisher",
    "place": "publisher",
    "pubplace": "publisher",
}
PROCEEDINGS = re.compile(r"\b(?:proc|proceedings|conf|conference|symposium|workshop)\b", re.I)
TUNING_BLOCK = 50
"""Neighbouring references come from one paper, so they are set aside for tuning in blocks of this many."""


@dataclass(frozen=True)
class LabelledPart:
    label: str | None
    """None for the text between parts."""
    text: str


Reference = list[LabelledPart]


@dataclass
class Score:
    labelled: int = 0
    found: int = 0
    right: int = 0

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.labelled, 1)


def labelled_references(split: str) -> list[Reference]:
    """The references of `test` or `train`, or of the two parts of `train`: `tuning`, a tenth, and `fitting`."""
    rows = read_jsonl(shared("bench", "reference-strings", "references.jsonl"))
    references = [relabelled(row["parts"]) for row in rows if (row["split"] == "test") == (split == "test")]
    if split in ("test", "train"):
        return references
    is_tuning = split == "tuning"
    return [parts for index, parts in enumerate(references) if (index // TUNING_BLOCK % 10 == 5) == is_tuning]


def relabelled(parts: list[list[Any]]) -> Reference:
    """Put GROBID's labels in our terms. A book cited whole has a title; whoever comes first is the author."""
    labels = {label for label, _ in parts}
    reference: Reference = []
    for label, text in parts:
        earlier = {part.label for part in reference} - {None}
        leads = not earlier or (earlier == {"author"} and "title" in labels)
        if leads and label in ("organisation", "editor", "publisher"):
            label = "author"
        elif label == "book" and "title" not in labels | earlier and not PROCEEDINGS.search(text):
            label = "title"
        elif label and label not in KEPT_LABELS:
            label = MERGED_LABELS.get(label, "note")
        reference.append(LabelledPart(label, text))
    return reference


def first_text(reference: Reference, label: str) -> str:
    return next((part.text for part in reference if part.label == label), "")


def expected_fields(reference: Reference) -> dict[str, Any]:
    """The data marks an author list as a whole, so the expected names are our own split of the marked text."""
    names = [name for part in reference if part.label == "author" for name in split_names(part.text)]
    dates = " ".join(part.text for part in reference if part.label == "date")
    year = re.search(r"\d{4}", dates)
    page = re.search(r"[A-Za-z]*\d\w*", first_text(reference, "page"))
    return {
        "authors": [str(name) for name in names],
        "first_family_name": names[0].family if names else None,
        "year": year[0] if year else None,
        "first_page": page[0] if page else None,
    } | {label: first_text(reference, label) for label in ("title", "venue", "volume")}


def as_text(reference: Reference) -> str:
    return "".join(part.text for part in reference)


def scores(references: list[Reference]) -> dict[str, Score]:
    """A field is right when all its letters and digits are those of the labelled one."""
    by_field = {field: Score() for field in FIELDS}
    for reference in references:
        work = parse_reference(as_text(reference))
        for field, value in expected_fields(reference).items():
            expected = squash(str(value or ""))
            found = squash(str(getattr(work, field) or ""))
            by_field[field].labelled += bool(expected)
            by_field[field].found += bool(found)
            by_field[field].right += bool(found) and found == expected
    return by_field


def measure(split: str = "test") -> Table:
    rows: list[list[Any]] = [["Field", "Labelled", "Precision", "Recall", "F1"]]
    by_field = scores(labelled_references(split))
    for field, heading in FIELDS.items():
        score = by_field[field]
        rows.append([heading, score.labelled, *(f"{value:.3f}" for value in (score.precision, score.recall, score.f1))])
    return Table(rows)
