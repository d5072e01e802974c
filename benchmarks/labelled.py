"""The public labelled sets, each as a library of notes with a folder per paper. A library is built once."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from math import log2
from pathlib import Path

from benchmarks.common import WORK, rows, shared, sync

SETS = ("qasper-100", "covid-qa", "scifact")


@dataclass(frozen=True)
class Question:
    text: str
    folder: Path | None
    grades: dict

    def ndcg(self, sources):
        """At 10, over distinct notes."""

        def gain(values):
            return sum(value / log2(place + 2) for place, value in enumerate(values[:10]))

        ranked = dict.fromkeys(Path(source).stem.replace("_", "#") for source in sources)
        return gain([self.grades.get(name, 0) for name in ranked]) / gain(sorted(self.grades.values(), reverse=True))


def library_of(name):
    home, notes = WORK / name / "home", WORK / name / "notes"
    for row in rows(shared("bench", name, "corpus.jsonl")):
        path = notes / row.get("paper", "") / f"{row['_id'].replace('#', '_')}.md"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"---\ntitle: {json.dumps(row['title'], ensure_ascii=False)}\n---\n{row['text']}\n")
    sync(home, notes)
    return home


def questions_of(name):
    """A QASPER question is asked within its paper. Of COVID-QA's, every third is used."""
    grades = defaultdict(dict)
    with shared("bench", name, "qrels.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            grades[row["query-id"]][row["corpus-id"]] = int(row["score"])
    asked = [row for row in rows(shared("bench", name, "queries.jsonl")) if row["_id"] in grades]
    return [
        Question(
            row["text"], WORK / name / "notes" / row["paper"] if name == "qasper-100" else None, grades[row["_id"]]
        )
        for row in asked[:: 3 if name == "covid-qa" else 1]
    ]
