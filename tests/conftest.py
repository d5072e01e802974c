import logging
import os
import shutil
import signal
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from jarvis_core.home.paths import Home
from jarvis_core.llm import gateway
from jarvis_core.process.startup import tune_process
from jarvis_core.settings.editing import set_setting
from jarvis_core.settings.model import ENVIRONMENT
from jarvis_pipeline.context import Session
from jarvis_pipeline.fetch.services import arxiv, biorxiv, crossref_lists, doi, europepmc, http, openalex, pubmed
from tests.support.compared_papers import write_compared_papers
from tests.support.feeds import Feeds
from tests.support.literature import Literature
from tests.support.offline import sitecustomize
from tests.support.pdfs import FILLER, highlight
from tests.support.processes import skip_outside_ci
from tests.support.providers import Providers
from tests.support.server import Server
from tests.support.shelf import SMALL_MODEL, Shelf

tune_process()
# A shell starts a background job with SIGINT ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SERVICES = tuple(name for name in ENVIRONMENT.values() if name.startswith("JARVIS_"))
PROVIDERS = ("OLLAMA_HOST", "ANTHROPIC_BASE_URL", "OPENROUTER_BASE_URL", "OPENAI_BASE_URL")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """No test sees the developer's library or keys, or a service's real address."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ENVIRONMENT.values():
            patch.delenv(name, raising=False)
        for name in (*SERVICES, *PROVIDERS):
            patch.setenv(name, "http://127.0.0.1:1")
        patch.setenv("PYTHONPATH", str(Path(sitecustomize.__file__).parent), prepend=os.pathsep)
        patch.setenv("JARVIS_HOME", str(tmp_path_factory.mktemp("unused-home")))
        yield


@pytest.fixture(autouse=True)
def _default_logging():
    logger = logging.getLogger("jarvis")
    logger.handlers, logger.propagate = [], True


@pytest.fixture(scope="session")
def session():
    shared_session = Session()
    yield shared_session
    shared_session.close()


@pytest.fixture
def shelf(tmp_path, session):
    session.failures.clear()
    return Shelf(tmp_path, session)


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    """An empty home folder, so that no test finds the developer's Zotero, vaults or services. The models stay."""
    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")))
    monkeypatch.setenv("XDG_CACHE_HOME", str(platformdirs.user_cache_path()))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    (tmp_path / "me").mkdir()
    return tmp_path / "me"


@pytest.fixture
def newcomer(shelf, user_home):
    """A shelf whose library has no source yet."""
    shelf.home = Home(user_home / ".jarvis")
    set_setting(shelf.home, "embed_model", SMALL_MODEL)
    return shelf


def _as_the_paper_services(running, monkeypatch):
    for name in SERVICES:
        monkeypatch.setenv(name, running.url)
    for service in (arxiv, biorxiv, crossref_lists, doi, europepmc, openalex, pubmed):
        monkeypatch.setattr(service, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(http, "RETRY_SECONDS", 0)
    yield running
    running.close()


@pytest.fixture
def server(monkeypatch):
    yield from _as_the_paper_services(Server(), monkeypatch)


@pytest.fixture
def feeds(monkeypatch):
    yield from _as_the_paper_services(Feeds(), monkeypatch)


@pytest.fixture
def literature(monkeypatch):
    yield from _as_the_paper_services(Literature(), monkeypatch)


@pytest.fixture
def providers(monkeypatch):
    running = Providers()
    for name, value in running.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(gateway, "RETRY_SECONDS", 0)
    yield running
    running.close()


@pytest.fixture(scope="session")
def corpus():
    path = Path(os.environ.get("JARVIS_TEST_DATA", Path(__file__).parents[2] / "shared")).resolve() / "corpus"
    if not path.is_dir():
        skip_outside_ci(f"{path} is absent; set JARVIS_TEST_DATA")
    return path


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


@pytest.fixture(scope="session")
def compared_papers(tmp_path_factory, session):
    """A library that tests share. One that changes it works on a copy of its home."""
    return write_compared_papers(Shelf(tmp_path_factory.mktemp("compared"), session))
