"""`suggest` on real citing sentences: the reciprocal rank of the cited paper among the first ten, of 92 papers."""

from statistics import mean

from benchmarks.cited_papers import is_kept_aside, library_of, papers_by_name
from benchmarks.common import Table, read_jsonl, shared
from benchmarks.structured import PARTS
from jarvis_core.lists import distinct


def _reciprocal_rank(doc_ids: list[str], cited: str) -> float:
    first_ten = distinct(doc_ids)[:10]
    return 1 / (first_ten.index(cited) + 1) if cited in first_ten else 0


def measure() -> Table:
    library = library_of("citing-sentences")
    papers = papers_by_name(library)
    rows = read_jsonl(shared("bench", "citing-sentences", "sentences.jsonl"))
    rankings = {"`suggest`": library.suggest, "`search`": lambda sentence: library.search(sentence, 40)}
    table = [["MRR", *PARTS]]
    for name, ranking in rankings.items():
        ranks: dict[bool, list[float]] = {False: [], True: []}
        for row in rows:
            doc_ids = [found.doc_id for found in ranking(row["sentence"])]
            kept_aside = is_kept_aside(row["cites"], list(papers))
            ranks[kept_aside].append(_reciprocal_rank(doc_ids, papers[row["cites"]].doc_id))
        table.append([name, *(f"{mean(part):.3f} on {len(part)}" for part in ranks.values())])
    return Table(table)
