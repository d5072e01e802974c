import shutil

import pytest

from tests.support.citing_papers import COUNTS, DIET, HOLTS, paper
from tests.support.literature_notes import QUOTE, NotedShelf
from tests.support.pdfs import highlight
from tests.support.shelf import Shelf


@pytest.fixture(scope="session")
def _otters(tmp_path_factory, session):
    """Counts cites Holts and Diet, and Holts cites Diet and has a highlight."""
    shelf = Shelf(tmp_path_factory.mktemp("otters"), session)
    paper(shelf, "diet.pdf", DIET)
    highlight(paper(shelf, "holts.pdf", HOLTS, [DIET]), QUOTE, comment="Compare with the estuary")
    paper(shelf, "counts.pdf", COUNTS, [HOLTS, DIET])
    shelf.sync()
    return shelf


@pytest.fixture
def otters(_otters, tmp_path, session):
    """The three papers, which are shared, and a vault of its own that the library reads."""
    shutil.copytree(_otters.home.root, tmp_path / "home")
    return NotedShelf(tmp_path, session)
