"""Killed upgrades of the first format's library, and killed exports of a model."""

import os
import shutil
import subprocess
import time
from unittest import mock

from jarvis_core.encoders.cache import cache_folder
from jarvis_core.home.files import UNFINISHED
from jarvis_core.home.paths import Home
from tests.support.processes import eventually, processes_of
from tests.support.shelf import Shelf
from tests.support.stored import records_in, unpack
from tests.system.soak.doomed import UPGRADE

EXPORT = "encoders"


def soak_upgrades(root, session, killer, steps):
    """Half of the kills hit an upgrade that has been killed before."""
    home = Home(root / "home")
    unpack(1, root)
    expected = records_in(Home.locate(home.root).user)

    def start_again():
        assert records_in(Home.locate(home.root).user) == expected
        shutil.rmtree(root)
        unpack(1, root)

    def attempt():
        was_killed = killer.kill_in(UPGRADE, home, "sources")
        if not was_killed or killer.chance.random() < 0.5:
            start_again()
        return was_killed

    start_again()
    for step in steps:
        killer.until_killed(step, attempt)
    start_again()


def soak_exports(root, session, killer, steps):
    """The export runs in a worker, so its moment is recognised from outside."""
    hub = os.environ.get("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
    with mock.patch.dict(os.environ, XDG_CACHE_HOME=str(root / "cache"), HOME=str(root), HF_HOME=hub):
        shelf = Shelf(root, session)
        shelf.set("rerank_model", "")
        shelf.note("anchor.md", "Quokkas are always there.")

        def attempt():
            old = set(cache_folder().glob("*"))
            for exported in cache_folder().glob("all-*"):
                shutil.rmtree(exported)
            sync = shelf.start("sync", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            eventually(lambda: sync.poll() is not None or set(cache_folder().glob(f"{UNFINISHED}*")) - old)
            time.sleep(killer.chance.random() * 8)
            was_exporting = any(cache_folder().glob(f"{UNFINISHED}*"))
            sync.kill()
            sync.wait()
            eventually(lambda: not processes_of(shelf.home), 10)
            assert shelf.found("quokkas") == ["anchor.md"]
            return was_exporting

        for step in steps:
            killer.until_killed(step, attempt)
        assert shelf.start("sync").wait() == 0
        assert shelf.document().state == "complete"
        assert list(cache_folder().glob(f"{UNFINISHED}*")) == []
        assert shelf.start("doctor").wait() == 0
