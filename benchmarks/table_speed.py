"""The whole `table` command, from its start to its exit, with five questions and no language model."""

import json
import shutil
from pathlib import Path
from statistics import median

from benchmarks.cited_papers import library_of, write_page
from benchmarks.common import WORK, Table, command, read_jsonl, shared, sync, timed
from jarvis_core.snapshot.filters import Filters

PAPERS = 100
RUNS = 3
QUESTIONS = (
    "What was the main finding?",
    "How many participants or samples were there?",
    "Which statistical test was used?",
    "What are the limitations of the study?",
    "Who funded the work?",
)


def library_of_hundred() -> Path:
    """The home of a library with the papers of `citing-sentences`, and enough of `judged-citations` to make 100."""
    home = WORK / "table" / "home"
    added = WORK / "table" / "added"
    if not added.exists():
        smaller = library_of("citing-sentences")
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(smaller.home.root, home)
        lacking = PAPERS - len(smaller.documents(Filters(kind="paper")))
        rows = read_jsonl(shared("bench", "judged-citations", "papers.jsonl"))[:lacking]
        timed(command("jarvis-pipeline", "add", *(write_page("table", row["id"], row["text"]) for row in rows)), home)
        added.touch()
    sync(home)
    return home


def timing_row(label: str, home: Path) -> list[object]:
    runs = [timed(command("jarvis-query", "table", *QUESTIONS, "--json"), home) for _ in range(RUNS)]
    rows = json.loads(runs[0].output)
    passages = sum(bool(cell["text"]) for row in rows for cell in row["cells"])
    seconds = median(run.seconds for run in runs)
    megabytes = max(run.megabytes for run in runs)
    return [label, len(rows), passages, f"{seconds:.1f} s", f"{megabytes:,.0f} MB"]


def measure() -> Table:
    return Table(
        [
            ["", "Papers", "Cells with a passage", f"Time, median of {RUNS}", "Peak memory"],
            timing_row("Full texts from PubMed Central", library_of_hundred()),
        ]
    )
