"""Reading 30 papers into a new library, beside paper-qa and the plain recipe. All three use the same embedder."""

import shutil
import sys

from benchmarks.common import EMBEDDER, WORK, Table, paper_qa, shared, sync, timed
from benchmarks.sentences import misses, sample_sentences
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.embed.encoders import prepare_encoders

HOME = WORK / "papers"
SENTENCES = 200


def measure() -> Table:
    folder = shared("corpus", "papers")
    papers = sorted(folder.glob("*.pdf"))
    sentences = sample_sentences(papers, SENTENCES, seed=0)
    prepare_encoders(StageContext(Home(HOME).create(), Settings(), Session()))
    shutil.rmtree(HOME)
    quick = sync(HOME, "--quick", folder)
    found_by_keyword = SENTENCES - len(misses(HOME, sentences))
    shutil.rmtree(HOME)
    complete = sync(HOME, folder)
    found_when_complete = SENTENCES - len(misses(HOME, sentences))
    plain = timed([sys.executable, "-m", "benchmarks.rivals.plain", EMBEDDER, *papers])
    runs = [complete, plain, paper_qa("ingest", *papers)]
    found = f"{found_by_keyword} by keyword, {found_when_complete} when complete"
    return Table(
        [
            ["", "Jarvis", "Plain recipe", "paper-qa"],
            ["Searchable by keyword", f"{quick.seconds:.0f} s", "no such stage", "no such stage"],
            ["Complete", *(f"{run.seconds:.0f} s" for run in runs)],
            ["Peak memory, all processes", *(f"{run.megabytes / 1024:.1f} GB" for run in runs)],
            [f"Of {SENTENCES} sentences, page found first", found, "", ""],
        ]
    )
