"""The public labelled sets, each as a library of notes with a folder per paper. A library is built once."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from math import log2
from pathlib import Path

from benchmarks.common import WORK, read_jsonl, shared, sync

SETS = ("qasper-100", "covid-qa", "scifact")


@dataclass(frozen=True)
class Question:
    text: str
    folder: Path | None
    """The folder that the search is limited to, if any."""
    grades: dict[str, int]
    """How relevant each passage is, by its id in the set."""

    def ndcg(self, sources: list[str]) -> float:
        """The nDCG@10 of a ranking of notes' paths, in which a note counts only the first time."""
        ranked = dict.fromkeys(Path(source).stem.replace("_", "#") for source in sources)
        found = [self.grades.get(name, 0) for name in ranked]
        ideal = sorted(self.grades.values(), reverse=True)
        return _dcg_at_10(found) / _dcg_at_10(ideal)


def _dcg_at_10(grades: list[int]) -> float:
    return sum(grade / log2(place + 2) for place, grade in enumerate(grades[:10]))


def library_of(name: str) -> Path:
    """The home of a synced library that holds the set's passages as notes."""
    home = WORK / name / "home"
    notes = WORK / name / "notes"
    for row in read_jsonl(shared("bench", name, "corpus.jsonl")):
        path = notes / row.get("paper", "") / f"{row['_id'].replace('#', '_')}.md"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"---\ntitle: {json.dumps(row['title'], ensure_ascii=False)}\n---\n{row['text']}\n")
    sync(home, notes)
    return home


def questions_of(name: str) -> list[Question]:
    """A QASPER question is asked within its paper. Of COVID-QA's, every third is used."""
    grades = defaultdict(dict)
    with shared("bench", name, "qrels.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            grades[row["query-id"]][row["corpus-id"]] = int(row["score"])
    asked = [row for row in read_jsonl(shared("bench", name, "queries.jsonl")) if row["_id"] in grades]
    if name == "covid-qa":
        asked = asked[::3]
    questions = []
    for row in asked:
        folder = WORK / name / "notes" / row["paper"] if name == "qasper-100" else None
        questions.append(Question(row["text"], folder, grades[row["_id"]]))
    return questions
