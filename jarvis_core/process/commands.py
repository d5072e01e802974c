"""What the commands share: results on stdout, warnings on stderr, and errors without tracebacks."""

import dataclasses
import errno
import gc
import json
import logging
import os
import sys
from typing import Annotated, Any

import typer
from typer.models import CommandInfo

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.text.strings import printable

DISK_FULL = "The disk is full or refuses to write. Nothing is lost: free some space and run the command again."
_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Doc = Annotated[
    str, typer.Argument(metavar="DOC", help="An id, path, DOI, arXiv id, PMID, citation key or unique part of a title.")
]


def new_app(description: str) -> typer.Typer:
    return typer.Typer(help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def app_for_one_command() -> typer.Typer:
    app = new_app("")
    # With no callback, Typer would take the command's name for its first argument.
    app.callback()(lambda: None)
    return app


def name_of(command: CommandInfo) -> str:
    assert command.callback
    return command.name or command.callback.__name__


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(value: Any) -> None:
    def serialisable(item: Any) -> Any:
        return vars(item) if dataclasses.is_dataclass(item) else str(item)

    print(json.dumps(value, default=serialisable, indent=2))


def causes_of(error: BaseException) -> list[BaseException]:
    """The error and those that led to it."""
    causes = [error]
    cause = error.__cause__ or error.__context__
    # Dagster's wrapping makes the chain a loop.
    while cause and cause not in causes:
        causes.append(cause)
        cause = cause.__cause__ or cause.__context__
    return causes


def is_disk_full(error: BaseException) -> bool:
    return any(isinstance(cause, OSError) and cause.errno in _DISK_FULL_ERRNOS for cause in causes_of(error))


def explain(error: OSError) -> str:
    if is_disk_full(error):
        return DISK_FULL
    return f"{error.filename}: {error.strerror}." if error.filename else str(error)


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def _with_only_the_named_command(app: typer.Typer) -> typer.Typer:
    """Typer inspects every command before it runs one, which is a twentieth of a cold search."""
    if len(app.registered_commands) < 2:
        return app
    for command in app.registered_commands:
        if sys.argv[1:2] == [name_of(command)]:
            single = app_for_one_command()
            single.registered_commands = [command]
            return single
    return app


def run(app: typer.Typer) -> None:
    logger = logging.getLogger("jarvis")
    logger.handlers = [_WarningHandler()]
    logger.propagate = False
    try:
        _with_only_the_named_command(app)()
    except BrokenPipeError:
        # Python flushes stdout at exit, which would raise the error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (JarvisError, OSError) as error:
        warn(explain(error) if isinstance(error, OSError) else str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        # This spares the garbage collector a sweep of every object at exit.
        gc.freeze()
