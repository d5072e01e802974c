"""Killed syncs. The library must end as a clean build would, with every word and choice of the person's."""

import os
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from unittest import mock

from jarvis_core.home.files import UNFINISHED
from jarvis_core.model.labels import LABEL
from jarvis_core.model.literature_notes import notes_request
from jarvis_core.model.requests import Request, Requests
from jarvis_core.snapshot.manifest import BASE_TABLES
from jarvis_pipeline.runtime import history
from jarvis_query import Library
from tests.support import citing_papers
from tests.support.contents import contents
from tests.support.literature import services_at
from tests.support.literature_notes import append
from tests.support.paper_news import Publishers, notice
from tests.support.pdfs import FILLER, highlight
from tests.support.processes import eventually, processes_of
from tests.support.providers import Providers
from tests.support.shelf import Shelf

MOMENTS = ("conversion", "publish", "base rebuild", "compaction", "any time")
"""These are recognised from outside, so the kill can land in the middle of native code."""
STEPS = (
    *("documents", "pages", "structure", "citations", "chunks", "descriptions", "annotations"),
    *("embeddings", "paper_news", "index", "literature_notes"),
)
"""Dagster's steps. `structure` writes `references` and `figures`, and `paper_news` writes `rechecks` and `alerts`."""
_NEED_A_PAPER = ("pages", "structure", "citations", "descriptions", "annotations", "paper_news")


def has_come(moment, home, old):
    """Judged from outside, by what is on the disk and in the process table. `old` is what earlier kills left."""
    building = set(home.snapshots.glob(f"{UNFINISHED}*")) - old
    if moment == "conversion":
        return any(
            "pymupdf/_features" in Path(f"/proc/{process.pid}/maps").read_text() for process in processes_of(home)
        )
    if moment == "publish":
        return bool(building)
    if moment == "base rebuild":
        return any((folder / BASE_TABLES).stat().st_nlink == 1 for folder in building)
    if moment == "compaction":
        # Nothing else writes a batch of readings once the snapshot is being built.
        published = set(home.snapshots.glob("[0-9]*")) - old
        return bool(published and set(home.derived.glob(f"batches/*/{UNFINISHED}*")) - old)
    return True


def prepare(shelf, chance, number, moment):
    for name in chance.sample(range(40), 8):
        shelf.note(f"{name}.md", "\n\n".join(f"## Round {number}, {part}\n\n{FILLER}" for part in range(2)))
    if moment == "conversion":
        shelf.pdf(f"{chance.randrange(4)}.pdf", [f"Round {number}, page {page}. {FILLER * 6}" for page in range(4)])
    if chance.random() < 0.3:
        (shelf.folder / f"{chance.randrange(40)}.md").unlink(missing_ok=True)
    if moment == "base rebuild":
        shelf.note("large.md", "\n\n".join(["## Same\n\nLarge."] * (1100 + number)))
    if moment == "compaction":
        for path in (shelf.home.derived / "tidied", *shelf.home.derived.glob("batches/*/*.parquet")):
            os.utime(path, (0, 0))


def kill_one(shelf, chance, moment):
    """Returns whether the sync was still running when the moment came."""
    old = {*shelf.home.snapshots.glob("*"), *shelf.home.derived.glob("batches/*/*")}
    sync = shelf.start("sync", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while sync.poll() is None:
        with suppress(OSError):
            if has_come(moment, shelf.home, old):
                break
        time.sleep(0.05 if moment == "conversion" else 0.0005)
    time.sleep(
        chance.random() * {"conversion": 1, "publish": 0.15, "base rebuild": 0.1, "compaction": 0.01}.get(moment, 5)
    )
    sync.kill()
    assert sync.wait() in (0, -9)
    return sync.returncode == -9


class Person:
    """Someone who goes on working between the kills, and remembers what they did."""

    def __init__(self, shelf, publishers, providers):
        self.shelf, self.publishers, self.providers = shelf, publishers, providers
        self.retracted, self.tags, self.words = [], [], []
        self.paper = Library(shelf.home).find("diet.pdf").doc_id
        self.submit(notes_request([self.paper]))
        assert shelf.start("sync").wait() == 0
        (self.note,) = (shelf.folder.parent / "literature").glob("*.md")

    def submit(self, request):
        Requests(self.shelf.home).submit(request)

    def work(self, number, moment):
        self.tags.append(f"round{number}")
        self.submit(Request(action=LABEL, target=self.paper, origin="person", fields={"add": self.tags[-1:]}))
        self.words.append(f"My own thought number {number}.")
        append(self.note, f"\n{self.words[-1]}\n")
        if moment in _NEED_A_PAPER:
            self._save_a_retracted_paper(number)
        self.providers.script.clear()
        self.providers.expect(*["A summary."] * 200)

    def _save_a_retracted_paper(self, number):
        title, doi = f"Otters of the Upper Valley, Survey {number}", f"10.1234/otters.{number}"
        self.publishers.register(doi, title, notice("retraction", f"{doi}.r"))
        cited = f"<h3>References</h3><p>[1] {citing_papers.ENTRIES[citing_papers.DIET]}</p>"
        pages = [f"Survey {number} agrees [1]. {FILLER * 2}", cited]
        highlight(self.shelf.pdf(f"survey{number}.pdf", pages, title=title, front=f"doi:{doi}"), "agrees")
        self.retracted.append(title)

    def check_nothing_is_lost(self):
        assert self.shelf.found("quokkas")[0] == "anchor.md"
        assert Library(self.shelf.home).find("diary.md").visibility == "private"
        text = self.note.read_text()
        assert [words for words in self.words if text.count(words) != 1] == []

    def check_all_is_done(self):
        library = Library(self.shelf.home)
        assert sorted(library.find(self.paper).own_tags) == sorted(self.tags)
        assert sorted(alert.title for alert in library.alerts()) == sorted(self.retracted)
        assert sorted(paper.title for paper in library.cited_by(self.paper)) == sorted(self.retracted)
        assert list(self.note.parent.iterdir()) == [self.note]
        assert self.tags[-1] in self.note.read_text()


def configured(shelf):
    for key, value in {"lookup_metadata": "true", "summaries": "true", "provider": "ollama:local"}.items():
        shelf.set(key, value)
    return shelf


def soak_syncs(root, session, killer, moments):
    with ExitStack() as stack:
        publishers, providers = stack.enter_context(closing(Publishers())), stack.enter_context(closing(Providers()))
        stack.enter_context(mock.patch.dict(os.environ, providers.environment | services_at(publishers.url)))
        # A kill decides how many summaries are asked for, so more are scripted than are used.
        stack.callback(providers.script.clear)
        providers.expect("A summary.")
        _soak(_first_library(root, session), killer, moments, publishers, providers)


def _first_library(root, session):
    shelf = configured(Shelf(root, session))
    shelf.set("notes.output_dir", root / "literature")
    shelf.note("anchor.md", "Quokkas are always there.")
    shelf.note("diary.md", "---\nprivate: true\n---\nThe interview went badly.")
    # Enough chunks for a snapshot to have a base and a delta.
    shelf.note("ballast.md", "\n\n".join(["## Same\n\nBallast."] * 1100))
    citing_papers.paper(shelf, "diet.pdf", citing_papers.DIET)
    assert shelf.start("sync").wait() == 0
    return shelf


def _soak(shelf, killer, moments, publishers, providers):
    person = Person(shelf, publishers, providers)

    def attempt(moment):
        prepare(shelf, killer.chance, killer.rounds, moment)
        person.work(killer.rounds, moment)
        if moment in STEPS:
            was_killed = killer.kill_in(moment, shelf.home, "sync")
        else:
            was_killed = kill_one(shelf, killer.chance, moment)
        eventually(lambda: not processes_of(shelf.home), 10)
        person.check_nothing_is_lost()
        return was_killed

    for moment in moments:
        killer.until_killed(moment, partial(attempt, moment))
    assert shelf.start("sync").wait() == 0
    person.check_nothing_is_lost()
    person.check_all_is_done()
    with history.open_instance(shelf.home) as instance:
        assert {run.is_finished for run in instance.get_runs()} == {True}
    clean = configured(Shelf(shelf.folder.parent / "clean", shelf.session, shelf.folder))
    providers.expect(*["A summary."] * killer.rounds)
    clean.sync()
    clean.request(LABEL, Library(clean.home).find("diet.pdf").doc_id, add=person.tags)
    assert contents(shelf.home) == contents(clean.home)
    assert shelf.start("doctor").wait() == 0
