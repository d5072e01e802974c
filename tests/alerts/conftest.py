import pytest

from tests.conftest import _as_the_paper_services
from tests.support.paper_news import Publishers


@pytest.fixture
def publishers(monkeypatch):
    yield from _as_the_paper_services(Publishers(), monkeypatch)
