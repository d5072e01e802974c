"""A library whose literature notes go into a vault that it reads."""

from pathlib import Path

from jarvis_core.model.literature_notes import notes_request, notes_summary
from jarvis_core.privacy.gate import Gate
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.notes.stage import write_notes
from jarvis_pipeline.requests.write_note import write_note
from jarvis_pipeline.store.literature_notes import load_notes
from jarvis_query import Library
from tests.support.shelf import Shelf

QUOTE = "earlier study number 1 agrees"


class NotedShelf(Shelf):
    def __init__(self, root, session):
        super().__init__(root, session, root / "vault")
        (self.folder / ".obsidian").mkdir()
        self.set("notes.output_dir", self.folder / "Papers")

    def find(self, name):
        return Library(self.home).find(str(name))

    def ask(self, *titles):
        """Write these papers' notes by the request's and the asset's own stages, and return their paths."""
        doc_ids = [self.find(title).doc_id for title in titles]
        write_note(self.stage(), notes_request(doc_ids))
        write_notes(self.stage())
        return [Path(load_notes(self.home)[doc_id].path) for doc_id in doc_ids]

    def set_meta(self, title, **fields):
        edits = {name: [value] for name, value in fields.items()}
        assert self.request("set-meta", self.find(title).doc_id, **edits).state == "done"

    def passes(self, name):
        return Gate(self.home, load_settings(self.home)).passes(self.find(name))

    def markdown_files(self):
        return sorted(self.folder.rglob("*.md"))

    @property
    def problems(self):
        return list(notes_summary(self.home).problems.values())


def edit(path, old, new):
    data = path.read_bytes()
    assert old.encode() in data
    path.write_bytes(data.replace(old.encode(), new.encode(), 1))


def append(path, text):
    with path.open("a") as file:
        file.write(text)
