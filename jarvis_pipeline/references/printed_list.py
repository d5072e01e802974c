"""A reference list as rows of the page, before its entries are parsed."""

from dataclasses import dataclass

from jarvis_pipeline.convert.printed.rows import Row
from jarvis_pipeline.references.cues import Label


@dataclass(frozen=True)
class PrintedEntry:
    rows: list[Row]
    label: Label | None = None

    @property
    def marked_texts(self) -> list[str]:
        """The marked text of each row, without the label."""
        first = self.rows[0].marked_text[self.label.length if self.label else 0 :].strip()
        return [text for text in (first, *(row.marked_text for row in self.rows[1:])) if text]

    @property
    def rough_text(self) -> str:
        """The rows joined by spaces, which is enough to judge whether they are a reference."""
        return " ".join(self.marked_texts)


@dataclass(frozen=True)
class PrintedList:
    entries: list[PrintedEntry]
    start: int
    end: int
    """The list lies within the document's `rows[start:end]`, with any figures that interrupt it."""

    @property
    def numbers(self) -> list[int]:
        """The numbers of its entries, or nothing if they have none."""
        return [int(entry.label.value) for entry in self.entries if entry.label and entry.label.style != "key"]
