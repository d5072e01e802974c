from pathlib import Path

import pytest

from tests.support.shelf import Shelf

SAMPLE = Path(__file__).parents[2] / "data" / "sample"


@pytest.fixture(scope="session")
def sample(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("sample"), session, SAMPLE)
    shelf.sync()
    return shelf
