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


def measure():
    folder = shared("corpus", "papers")
    papers = sorted(folder.glob("*.pdf"))
    sentences = sample_sentences(papers, 200, seed=0)
    prepare_encoders(StageContext(Home(HOME).create(), Settings(), Session()))
    shutil.rmtree(HOME)
    quick = sync(HOME, "--quick", folder)
    found = [200 - len(misses(HOME, sentences))]
    shutil.rmtree(HOME)
    whole = sync(HOME, folder)
    found.append(200 - len(misses(HOME, sentences)))
    plain, rival = (
        timed([sys.executable, "-m", "benchmarks.rivals.plain", EMBEDDER, *papers]),
        paper_qa("ingest", *papers),
    )
    return Table(
        [
            ["", "Jarvis", "Plain recipe", "paper-qa"],
            ["Everything searchable", *(f"{run.seconds:.0f} s" for run in (quick, plain, rival))],
            ["Complete", *(f"{run.seconds:.0f} s" for run in (whole, plain, rival))],
            ["Peak memory, all processes", *(f"{run.megabytes / 1024:.1f} GB" for run in (whole, plain, rival))],
            ["Of 200 sentences, page found first", f"{found[0]} at first, {found[1]} when complete", "", ""],
        ],
        {
            "Searchable, against paper-qa": rival.seconds / quick.seconds,
            "Complete sync, against the plain recipe": plain.seconds / whole.seconds,
            "Complete sync, against paper-qa": rival.seconds / whole.seconds,
        },
    )
