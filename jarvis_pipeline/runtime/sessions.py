"""Sharing one `Session` between the assets of a run, and between the runs of a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar

from jarvis_pipeline.context import Session

session_in_use: ContextVar[Session] = ContextVar("session_in_use")


@contextmanager
def using_session(session: Session) -> Iterator[None]:
    """Every run in this block uses the session, so its workers and models stay warm. The caller closes it."""
    token = session_in_use.set(session)
    try:
        yield
    finally:
        session_in_use.reset(token)


@contextmanager
def open_session() -> Iterator[None]:
    with closing(Session()) as session, using_session(session):
        yield
