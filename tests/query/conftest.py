import shutil

import pytest

from tests.support.pdfs import FILLER, highlight
from tests.support.shelf import Shelf


@pytest.fixture(scope="session")
def _bakery(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("bakery"), session)
    pages = [FILLER * 2, "Yeast activity doubles for every 8.5 degrees of warmth. Cold dough rises slowly. " + FILLER]
    highlight(shelf.pdf("dough.pdf", pages, title="Temperature and Dough", byline="Ada Baker"), "Cold dough", page=2)
    shelf.note("Ovens.md", "---\nstatus: tried\n---\nA stone oven holds 250 degrees. See [[Flour]]. #kit")
    shelf.note("Flour.md", "Rye flour absorbs more water than wheat.")
    shelf.sync()
    return shelf


@pytest.fixture
def bakery(_bakery, shelf):
    """A small synced library, with a home of its own. Its files are shared: change none."""
    shutil.copytree(_bakery.home.root, shelf.home.root, dirs_exist_ok=True)
    return shelf
