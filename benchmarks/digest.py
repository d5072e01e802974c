"""Ranking a week of 3,000 abstracts against a library of 3,000 documents, beside the time spent in the embedder."""

import datetime
import shutil
from unittest import mock

from benchmarks.common import WORK, Table, milliseconds, rows, shared
from benchmarks.synthetic import large_library
from jarvis_core.encoders.inference import Embedder
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_pipeline.context import Session, StageContext
from jarvis_pipeline.score.scores import score_preprints
from jarvis_pipeline.store.preprints import Preprints
from jarvis_pipeline.store.records import Metadata, Preprint


def measure():
    shutil.rmtree(root := WORK / "digest", ignore_errors=True)
    home, day = Home(shutil.copytree(large_library(50_000)[0], root)), datetime.date.today()
    with Preprints(home).batches.adding() as stored:
        for number, row in enumerate(rows(shared("bench", "scifact", "corpus.jsonl"))[:3000]):
            name, metadata = f"2601.{number:05}", Metadata(title=row["title"], abstract=row["text"])
            stored.append(
                Preprint(key=f"{name}v1", id=name, version=1, server="arXiv", day=str(day), metadata=metadata)
            )
    return Table(
        [
            ["", "Ranking", "Of that, embedding", "Ratio", "Embedded"],
            run("First run", home, day),
            run("Second run", home, day),
        ]
    )


def run(label, home, day):
    inside, made, embed = [], [], Embedder.embed

    def timed_embed(embedder, texts):
        inside.append(milliseconds(lambda: made.append(embed(embedder, texts))))
        return made[-1]

    with mock.patch.object(Embedder, "embed", timed_embed):
        whole = milliseconds(lambda: score_preprints(StageContext(home, Settings(), Session()), day))
    ratio = f"{whole / sum(inside):.2f}" if inside else ""
    return [label, f"{whole / 1000:.0f} s", f"{sum(inside) / 1000:.0f} s", ratio, f"{sum(map(len, made)):,}"]
