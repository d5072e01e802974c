"""Killed digests. Every paper that a feed has listed must still be considered, and by one digest alone."""

import os
from collections import Counter
from contextlib import closing
from functools import partial
from unittest import mock

from jarvis_core.model.digests import Digests
from tests.support.literature import Literature, services_at
from tests.support.shelf import Shelf
from tests.support.works import rss

STEPS = ("preprints", "pubmed_articles", "journal_articles", "rss_items", "citing_works", "scores", "digest")


class Announcer:
    def __init__(self, literature, held):
        self.literature, self.held, self.titles, self.items = literature, held, [], []

    def announce(self):
        """One new paper in each feed."""
        literature = self.literature
        literature.post(self._title("Preprint"))
        literature.publish(self._title("Trial"), issns=())
        literature.publish(self._title("Article"), topic="other")
        literature.publish(self._title("Sequel"), topic="other", issns=(), cites=[self.held])
        self.items.append({"title": self._title("Item"), "guid": str(len(self.items))})
        literature.host("/toc.xml", rss(self.items))

    def _title(self, kind):
        self.titles.append(f"{kind} on lichen plot {len(self.titles)}")
        return self.titles[-1]


def soak_digests(root, session, killer, steps):
    with closing(Literature()) as literature, mock.patch.dict(os.environ, services_at(literature.url)):
        shelf = Shelf(root, session)
        held = literature.publish("Lichens as clocks", topic="other", issns=(), ago=900)
        shelf.note("anchor.md", "Lichens grow slowly.")
        shelf.request("add", held.doi)
        shelf.sync()
        settings = {"arxiv_categories": "cs.LG", "pubmed_queries": "malaria", "journals": "2050-084X"}
        for key, value in (settings | {"feeds": literature.host("/toc.xml", rss([])), "citing_works": "true"}).items():
            shelf.set(key, value)
        announcer = Announcer(literature, held)

        def attempt(step):
            announcer.announce()
            was_killed = killer.kill_in(step, shelf.home, "digest", "--force")
            assert "anchor.md" in shelf.found("lichens grow slowly")
            return was_killed

        for step in steps:
            killer.until_killed(step, partial(attempt, step))
        assert shelf.installed("digest", "--force", program="jarvis").code == 0
        digests = [Digests(shelf.home).load(name) for name in Digests(shelf.home).names()]
        considered = Counter(paper.title.rstrip(".") for digest in digests for paper in digest.papers)
        assert considered == Counter(announcer.titles)
        assert [digest.path for digest in digests if not os.path.exists(digest.path)] == []
        assert shelf.start("doctor").wait() == 0
