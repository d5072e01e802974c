"""Links among the structured papers, against their publishers' markup, and the time to link 100,000 references."""

import json
import random
import tempfile
import time
from pathlib import Path

from benchmarks.common import Table, command, read_jsonl, shared, timed
from benchmarks.structured import PARTS, labelled_papers
from jarvis_core.model.references import ReferenceEntry
from jarvis_pipeline.references.citations import links_of
from jarvis_pipeline.references.linking import HeldPaper
from jarvis_pipeline.store.tables.references import ReferenceList

PAPERS = 2000
REFERENCES_EACH = 50
SURNAMES = 500
_LINKS = """
    SELECT DISTINCT parse_filename(citing.source) AS citing, parse_filename(cited.source) AS cited FROM citations
    JOIN documents citing USING (doc_id) JOIN documents cited ON cited.doc_id = cited_doc_id
"""


def links_found() -> set[tuple[str, str]]:
    """Sync all the structured papers, and give the file names of each citing and cited pair."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        timed(command("jarvis-pipeline", "sync", shared("corpus", "structured")), home)
        rows = json.loads(timed(command("jarvis-query", "sql", _LINKS, "--json"), home).output)
    return {(row["citing"], row["cited"]) for row in rows}


def seconds_to_link() -> float:
    """SciFact's titles, with made-up authors of whom a few are very common. The library holds 2,000 of the 5,183."""
    chance = random.Random(0)
    titles = [row["title"] for row in read_jsonl(shared("bench", "scifact", "corpus.jsonl"))]
    names = ["".join(chance.choices("abcdefghij", k=7)).title() for _ in range(SURNAMES)]
    authors = chance.choices(names, [1 / rank for rank in range(1, SURNAMES + 1)], k=len(titles))
    works = [
        HeldPaper(doc_id=str(number), title=title, first_author=f"A. {author}", year=chance.randint(2005, 2024))
        for number, (title, author) in enumerate(zip(titles, authors, strict=True))
    ]
    lists = []
    for paper in works[:PAPERS]:
        cited = chance.sample(works, REFERENCES_EACH)
        lists.append(ReferenceList(paper.doc_id, [entry_for(work, index) for index, work in enumerate(cited)]))
    start = time.perf_counter()
    links_of(lists, works[:PAPERS], {found.key: found.key for found in lists})
    return time.perf_counter() - start


def entry_for(work: HeldPaper, index: int) -> ReferenceEntry:
    return ReferenceEntry(
        position=index + 1,
        page=1,
        text=f"{work.first_author} ({work.year}) {work.title} J Res 12:345",
        authors=[work.first_author or ""],
        first_family_name=work.surname,
        year=work.year,
        title=work.title,
    )


def measure() -> Table:
    found = links_found()
    rows: list[list[object]] = [["Citing papers", "Links in the markup", "Found", "Wrong"]]
    for part in PARTS:
        papers = labelled_papers(part)
        true = {(paper.path.name, cited) for paper in papers for cited in paper.labels["cites"]}
        ours = {link for link in found if link[0] in {paper.path.name for paper in papers}}
        rows.append([part, len(true), len(ours & true), len(ours - true)])
    rows.append([f"{PAPERS * REFERENCES_EACH:,} made-up references", "", f"in {seconds_to_link():.0f} s", ""])
    return Table(rows)
