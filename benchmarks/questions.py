"""The model-labelled questions about real papers, split into those to tune on and those kept aside."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.common import WORK, read_jsonl, shared, sync
from benchmarks.structured import labelled_papers
from jarvis_core.text.strings import words


@dataclass(frozen=True)
class PageQuestion:
    query: str
    kind: str
    corpus: str
    """The folder of papers that it is asked of: `structured` or `papers`."""
    file: str | None
    """None where the library has no answer."""
    pages: list[int]
    answer: str | None

    def is_on(self, source: str, page: int | None) -> bool:
        return Path(source).name == self.file and page in self.pages

    def is_answered_in(self, text: str) -> bool:
        """Whether the text has the answer's words and numbers in a row, whatever signs part them."""
        return f" {' '.join(words(self.answer or ''))} " in f" {' '.join(words(text))} "


@cache
def library_of_papers(corpus: str) -> Path:
    """The home of a synced library that holds one folder of the corpus."""
    home = WORK / f"corpus-{corpus}"
    sync(home, shared("corpus", corpus))
    return home


def page_questions(part: str) -> list[PageQuestion]:
    """Kept aside are those on every third paper of `structured`, and every second unanswerable one."""
    is_aside = part == "Kept aside"
    files = {paper.path.name for paper in labelled_papers(part)}
    structured = _questions_on("structured")
    unanswerable = [question for question in structured if question.kind == "absent"]
    chosen = [question for question in structured if question.file in files]
    if is_aside:
        return [*chosen, *unanswerable[::2]]
    return [*chosen, *_questions_on("papers"), *unanswerable[1::2]]


def _questions_on(corpus: str) -> list[PageQuestion]:
    rows = read_jsonl(shared("bench", "page-questions", f"{corpus}.jsonl"))
    return [
        PageQuestion(row["query"], row["kind"], corpus, row.get("file"), row["pages"], row.get("answer"))
        for row in rows
    ]
