"""Asking one service about many papers, in a thread that a sync need not wait for."""

import threading
import time
from dataclasses import replace

from jarvis_core.errors import JarvisError
from jarvis_pipeline.alerts.answers import ARXIV, BIORXIV, CROSSREF
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.arxiv import arxiv_paper, arxiv_records
from jarvis_pipeline.fetch.services.biorxiv import biorxiv_paper
from jarvis_pipeline.fetch.services.crossref import crossref_paper
from jarvis_pipeline.fetch.services.http import GarbledReplyError
from jarvis_pipeline.store.rechecks import Recheck
from jarvis_pipeline.store.records import Metadata

_ARXIV_IDS_AT_ONCE = 50
_GARBLED_FORGIVEN = 3
_FETCH = {ARXIV: arxiv_paper, BIORXIV: biorxiv_paper, CROSSREF: crossref_paper}


class Inquiry(threading.Thread):
    """It begins no request after the deadline. One that is under way then can take minutes, with its retries."""

    def __init__(self, stage: StageContext, service: str, identifiers: list[str], deadline: float) -> None:
        super().__init__(daemon=True)
        self.service = service
        self.answers: list[Recheck] = []
        self.error: Exception | None = None
        self.under_way: list[str] = []
        """The identifiers of the request that has failed, or has not been answered yet."""
        self.garbled: list[str] = []
        self._stage = stage
        self._identifiers = identifiers
        self._deadline = deadline

    def run(self) -> None:
        size = _ARXIV_IDS_AT_ONCE if self.service == ARXIV else 1
        try:
            for start in range(0, len(self._identifiers), size):
                if self.answers and self._is_late():
                    return
                self._ask_unless_garbled(self._identifiers[start : start + size])
        except (JarvisError, OSError) as error:
            self.error = error

    def _ask_unless_garbled(self, identifiers: list[str]) -> None:
        """A few records that cannot be read hold up no others. More than that is the service's fault."""
        try:
            self._ask(identifiers)
        except GarbledReplyError as error:
            self.error = error
            self.garbled += self.under_way
            if len(self.garbled) > _GARBLED_FORGIVEN:
                raise

    def _ask(self, identifiers: list[str]) -> None:
        self.under_way = identifiers
        together = arxiv_records(self._stage, identifiers) if len(identifiers) > 1 else {}
        for identifier, metadata in together.items():
            self._record(identifier, metadata)
        # arXiv's replies are sometimes short, so only a request for one paper shows that it is unknown.
        for identifier in identifiers:
            if identifier not in together and not (self.answers and self._is_late()):
                self.under_way = [identifier]
                paper = _FETCH[self.service](self._stage, identifier)
                self._record(identifier, paper.reference.metadata if paper else None)
        self.under_way = []

    def _record(self, identifier: str, metadata: Metadata | None) -> None:
        kept = metadata and replace(metadata, abstract=None, authors=[], people=[], editors=[], bibliography=[])
        self.answers.append(Recheck(service=self.service, identifier=identifier, at=time.time(), metadata=kept))

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline
