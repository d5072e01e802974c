"""Filling a table at the terminal: first every passage, then any answers. What is filled is kept, whatever fails."""

import sys
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from jarvis_core.llm.errors import ModelError
from jarvis_core.model.documents import Document
from jarvis_core.process.commands import explain, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.text.strings import counted
from jarvis_query.cli.progress import with_progress
from jarvis_query.library import Library
from jarvis_query.table.rows import Row, find_row

if TYPE_CHECKING:
    from jarvis_query.table.answers import Answerer

_FAILURES_IN_A_ROW = 3
_NOT_ASKED = "The model was not asked."


@dataclass(frozen=True)
class _Place:
    """A cell of the table, by the index of its row and of its question."""

    row: int
    column: int


@dataclass
class TableRun:
    library: Library
    documents: list[Document]
    questions: list[str]
    rows: list[Row] = field(default_factory=list)
    was_interrupted: bool = False

    def fill(self, spec: str | None, calls_allowed: int | None) -> None:
        """Fill `rows`. More than `calls_allowed` calls to a cloud model need the person's consent."""
        answerer = self._answerer(spec) if spec is not None else None
        for corrected in filter(None, map(self.library.corrected, self.questions)):
            warn(f"Searching for: {corrected}")
        try:
            for document in with_progress(self.documents, "Reading papers"):
                self.rows.append(find_row(self.library, document, self.questions))
            if answerer:
                self._add_answers(answerer, calls_allowed)
        except KeyboardInterrupt:
            self.was_interrupted = True
            warn(f"Stopped. The table has {len(self.rows):,} of {counted(len(self.documents), 'paper')}.")
        if self.rows:
            warn(self._summary(answerer))

    def _answerer(self, spec: str) -> "Answerer | None":
        from jarvis_core.llm.gateway import Gateway
        from jarvis_query.table.answers import Answerer

        try:
            return Answerer(Gateway(self.library.home, load_settings(self.library.home)), spec)
        except ModelError as error:
            warn(f"{error}\nThe table will have passages, and no answers.")
            return None

    def _add_answers(self, answerer: "Answerer", calls_allowed: int | None) -> None:
        waiting = self._cells_to_ask(answerer)
        needs_consent = not answerer.model.local and calls_allowed is not None and len(waiting) > calls_allowed
        if needs_consent and not _agrees_to(len(waiting), answerer.model.spec):
            return
        failures = 0
        for place in with_progress(waiting, "Asking the model"):
            cells = self.rows[place.row].cells
            cell = replace(cells[place.column], note=None)
            try:
                cells[place.column] = answerer.answered(self.documents[place.row], cell)
                failures = 0
            except (ModelError, OSError) as error:
                cause = explain(error) if isinstance(error, OSError) else str(error)
                cells[place.column] = replace(cell, note=cause)
                failures += 1
                warn(cause)
            if failures == _FAILURES_IN_A_ROW:
                warn(f"After {failures} failures in a row, the model is asked no more.")
                return

    def _cells_to_ask(self, answerer: "Answerer") -> list[_Place]:
        """The cells that take a call. Each has a note until its turn comes, and the others get theirs now."""
        waiting = []
        withheld = set()
        for index, (document, row) in enumerate(zip(self.documents, self.rows, strict=True)):
            for column, cell in enumerate(row.cells):
                if answerer.will_ask(document, cell):
                    row.cells[column] = replace(cell, note=_NOT_ASKED)
                    waiting.append(_Place(index, column))
                elif not cell.weak:
                    row.cells[column] = answerer.withheld(cell)
                    withheld.add(document.doc_id)
        if withheld:
            warn(
                f"Withheld from the cloud model: {counted(len(withheld), 'paper')}, private or changed since the last "
                "sync. A local model can answer: use --model ollama."
            )
        return waiting

    def _summary(self, answerer: "Answerer | None") -> str:
        cells = [cell for row in self.rows for cell in row.cells]
        weak = sum(cell.weak for cell in cells)
        summary = f"{counted(len(self.rows), 'paper')}, {counted(len(cells), 'cell')}, {weak:,} weak."
        if not answerer or not answerer.usage.calls:
            return summary
        usage = answerer.usage
        answers = counted(sum(bool(cell.answer) for cell in cells), "supported answer")
        tokens = counted(usage.input_tokens + usage.output_tokens, "token")
        cost = f", ${usage.cost:.4f}" if usage.cost is not None else ""
        return f"{summary} {answers} from {counted(usage.calls, 'call')} ({tokens}{cost})."


def _agrees_to(calls: int, spec: str) -> bool:
    warn(f"The answers take {counted(calls, 'call')} to {spec}, which may charge for each.")
    if not sys.stdin.isatty():
        warn("None was made, so the table has passages and no answers. Add --yes to make them.")
        return False
    print("Make them? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
