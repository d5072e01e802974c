"""The working tree beside an earlier revision: syncs and searches, taken in turns."""

import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.common import ROOT, Table, read_jsonl, shared
from benchmarks.idle import idle_rows
from benchmarks.sides import Side, unpack

DEFAULT_REVISION = "1bfcdb2"
CONFIG = '[rag]\nembed_model = "sentence-transformers/all-MiniLM-L6-v2"\nrerank_model = ""\n'
PAPERS = ("wiley-ece3-71422.pdf", "jose-00013.pdf", "plosbio-0040140.pdf")
FEW_NOTES = 10
MANY_NOTES = 2000
NOTE_CHARACTERS = 200
SYNC_ROUNDS = 5
SEARCH_ROUNDS = 5
COLD_ROUNDS = 21
WARM_SEARCHES = """
import statistics, sys, time
from jarvis_query import Library
library = Library.open()
seconds = []
for query in sys.argv[1:]:
    start = time.perf_counter()
    library.search(query)
    seconds.append(time.perf_counter() - start)
print(statistics.median(seconds[5:]))
"""


Step = Callable[[Side, str, int], float]
"""Takes a side, a library's name and the round's number, and returns the seconds that the timed part took."""


def write_files(folder: Path, notes: int, papers: tuple[str, ...] = ()) -> None:
    """Fill a folder with real papers, and with short notes that are the openings of real abstracts."""
    folder.mkdir(parents=True)
    for name in papers:
        shutil.copyfile(shared("corpus", "papers", name), folder / name)
    for number, abstract in enumerate(read_jsonl(shared("bench", "scifact", "corpus.jsonl"))[:notes]):
        (folder / f"{number}.md").write_text(f"Note {number}. {abstract['text'][:NOTE_CHARACTERS]}\n")


def first_sync(side: Side, library: str, _round: int, *options: str) -> float:
    home = side.home(library)
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    (home / "config.toml").write_text(CONFIG)
    start = time.perf_counter()
    side.run(library, "jarvis-pipeline", "sync", str(side.files(library)), *options)
    return time.perf_counter() - start


def first_quick_sync(side: Side, library: str, round_number: int) -> float:
    return first_sync(side, library, round_number, "--quick")


def idle_sync(side: Side, library: str, _round: int) -> float:
    start = time.perf_counter()
    side.run(library, "jarvis-pipeline", "sync")
    return time.perf_counter() - start


def edited_note_sync(side: Side, library: str, round_number: int) -> float:
    with (side.files(library) / "0.md").open("a") as note:
        note.write(f"A quokka was seen on day {round_number}.\n")
    return idle_sync(side, library, round_number)


def cold_search(side: Side, library: str, _round: int) -> float:
    """Search for the last edit, which also shows that its sync did the work."""
    start = time.perf_counter()
    hits = side.run(library, "jarvis-query", "search", "when was a quokka seen", "--json")
    seconds = time.perf_counter() - start
    if f"on day {SYNC_ROUNDS - 1}." not in hits:
        sys.exit(f"{side.name} does not find the edited note.")
    return seconds


def warm_search(side: Side, library: str, _round: int) -> float:
    """The median of different questions in one process, after five that load the model."""
    asked = ("page-questions", "papers.jsonl") if library == "papers" else ("scifact", "queries.jsonl")
    questions = [row.get("query") or row["text"] for row in read_jsonl(shared("bench", *asked))[:105]]
    return float(side.python(WARM_SEARCHES, *questions, library=library))


def require_complete(side: Side, library: str) -> None:
    """Stop unless every file is converted and embedded. A sync that could not load the model would look fast."""
    documents = json.loads(side.run(library, "jarvis-query", "list", "--state", "complete", "--json"))
    files = list(side.files(library).iterdir())
    if len(documents) != len(files):
        sys.exit(f"{side.name} completed {len(documents)} of {len(files)} files.")


def compare(label: str, step: Step, sides: list[Side], library: str, rounds: int = SYNC_ROUNDS) -> list[str]:
    """A row of the table: each side's median and their ratio. The side that goes first changes every round."""
    seconds: dict[Side, list[float]] = {side: [] for side in sides}
    for round_number in range(rounds):
        order = sides if round_number % 2 == 0 else sides[::-1]
        for side in order:
            seconds[side].append(step(side, library, round_number))
    before, now = (median(seconds[side]) for side in sides)
    return [label, duration(before), duration(now), f"{now / before:.2f}"]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


def compare_daily_use(sides: list[Side], library: str, label: str) -> list[list[str]]:
    for side in sides:
        require_complete(side, library)
    return [
        compare(f"Idle sync, {label}", idle_sync, sides, library),
        compare(f"Sync of one edited note, {label}", edited_note_sync, sides, library),
        compare(f"Cold search, {label}", cold_search, sides, library, COLD_ROUNDS),
    ]


def measure(revision: str = DEFAULT_REVISION) -> Table:
    corpus = tuple(path.name for path in shared("corpus", "papers").glob("*.pdf"))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sides = [
            Side(revision, unpack(revision, scratch / "code"), scratch / "before"),
            Side("Working tree", ROOT, scratch / "now"),
        ]
        for side in sides:
            side.prepare()
            write_files(side.files("small"), FEW_NOTES, PAPERS)
            write_files(side.files("large"), MANY_NOTES)
            write_files(side.files("papers"), 0, corpus)
        # These syncs are not timed, and also download and export the model if that is still to do.
        for side in sides:
            first_sync(side, "large", 0)

        small = f"{len(PAPERS)} papers and {FEW_NOTES} notes"
        rows = [["Median", *(side.name for side in sides), "Ratio"]]
        rows.append(compare(f"First `sync --quick`, {len(corpus)} papers", first_quick_sync, sides, "papers"))
        rows.append(compare(f"First complete sync, {len(corpus)} papers", first_sync, sides, "papers", rounds=2))
        rows.append(compare(f"Warm search, {len(corpus)} papers", warm_search, sides, "papers", SEARCH_ROUNDS))
        rows.append(compare(f"First complete sync, {small}", first_sync, sides, "small", rounds=2))
        rows += compare_daily_use(sides, "small", small)
        rows += compare_daily_use(sides, "large", f"{MANY_NOTES:,} notes")
        rows.append(compare(f"Warm search, {MANY_NOTES:,} notes", warm_search, sides, "large", SEARCH_ROUNDS))
        rows += idle_rows(sides, "large", f"{MANY_NOTES:,} notes")
    return Table(rows)
