"""nDCG@10 on SciFact through the product, and hnswlib's recall against the exact scan."""

import csv
import json
from collections import defaultdict
from math import log2
from pathlib import Path
from statistics import mean

from benchmarks.common import WORK, rows, shared, sync
from jarvis_core.encoders.running import Embedder
from jarvis_core.home import Home
from jarvis_core.snapshot.opened import Snapshot
from jarvis_query import Library
from jarvis_query.search.vectors import Graph, nearest


def ndcg(ranked, grades):
    def gain(values):
        return sum(value / log2(place + 2) for place, value in enumerate(values[:10]))

    return gain([grades.get(name, 0) for name in ranked]) / gain(sorted(grades.values(), reverse=True))


def build(data, home):
    """The library is kept, so a second run embeds nothing."""
    notes = WORK / "scifact-notes"
    notes.mkdir(parents=True, exist_ok=True)
    for row in rows(data / "corpus.jsonl"):
        if not (path := notes / f"{row['_id']}.md").exists():
            path.write_text(f"---\ntitle: {json.dumps(row['title'], ensure_ascii=False)}\n---\n{row['text']}\n")
    sync(home, notes)


def graph_recall(home, queries):
    snapshot, graph = Snapshot.current(Home.locate(home)), Graph()
    assert graph.of(snapshot).get_current_count() > 5000, "too few vectors for the graph to be used"
    vectors = Embedder(snapshot.manifest.encoder, "query").embed(queries)
    tops = [[list(nearest(snapshot, one, snapshot.live, 100, way))[:10] for way in (None, graph)] for one in vectors]
    return mean(len(set(exact) & set(walked)) / 10 for exact, walked in tops)


def main():
    data, home = shared("bench", "scifact"), WORK / "scifact"
    build(data, home)
    grades = defaultdict(dict)
    for row in csv.DictReader((data / "qrels.tsv").read_text().splitlines(), delimiter="\t"):
        grades[row["query-id"]][row["corpus-id"]] = int(row["score"])
    queries = {row["_id"]: row["text"] for row in rows(data / "queries.jsonl") if row["_id"] in grades}
    library = Library.open(home)
    for label, limit, rerank in (("10 hits", 10, False), ("30 hits", 30, False), ("10 hits, reranked", 10, True)):
        found = {key: library.search(text, limit, rerank) for key, text in queries.items()}
        ranked = {key: list(dict.fromkeys(Path(hit.source).stem for hit in hits)) for key, hits in found.items()}
        print(f"nDCG@10, {label}: {mean(ndcg(ranked[key], grades[key]) for key in queries):.3f}", flush=True)
    print(f"hnswlib recall@10: {graph_recall(home, list(queries.values())):.4f}")


if __name__ == "__main__":
    main()
