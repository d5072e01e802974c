"""How long after a PDF is dropped in a watched folder is it searchable, and complete, with no command typed?"""

import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.common import Table, shared
from jarvis_core.settings.model import Rag
from jarvis_pipeline.context import Session
from tests.support.processes import eventually, running_up
from tests.support.shelf import Shelf


def measure() -> Table:
    paper = shared("corpus", "papers", "wiley-ece3-71422.pdf")
    with tempfile.TemporaryDirectory() as root, closing(Session()) as session:
        shelf = Shelf(Path(root), session)
        shelf.set("embed_model", Rag().embed_model)
        shelf.note("a.md", "A first note.")
        shelf.sync()
        with running_up(shelf):
            time.sleep(15)
            dropped = time.monotonic()
            shutil.copy(paper, shelf.folder)
            eventually(lambda: shelf.manifest.documents == 2)
            assert shelf.found("gray wolf")[0] == paper.name
            searchable = f"{time.monotonic() - dropped:.0f} s"
            eventually(lambda: not shelf.manifest.backlog)
            complete = f"{time.monotonic() - dropped:.0f} s"
            return Table([["Searchable by keyword after", "Complete after"], [searchable, complete]])
