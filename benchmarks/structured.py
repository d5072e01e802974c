"""The papers that come with their publishers' markup, split into those to tune on and those kept aside."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.common import read_jsonl, shared

PARTS = ("Tuned on", "Kept aside")


@dataclass(frozen=True)
class LabelledPaper:
    path: Path
    labels: dict[str, Any]


def labelled_papers(part: str) -> list[LabelledPaper]:
    """Every third paper, in the order of the file names, is kept aside."""
    rows = sorted(read_jsonl(shared("corpus", "structured.jsonl")), key=lambda row: row["file"])
    chosen = [row for index, row in enumerate(rows) if (index % 3 == 2) == (part == "Kept aside")]
    return [LabelledPaper(shared("corpus", "structured", row["file"]), row) for row in chosen]
