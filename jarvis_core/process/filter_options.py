"""The filter options that several commands take."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from jarvis_core.snapshot.filters import Filters

_HELP = {
    "kind": "paper, note, highlight, figure, digest or conversation. Repeat it for any of several.",
    "visibility": "public or private.",
    "folder": "A folder's path or name.",
    "document": "One document, given as DOC.",
    "author": "Words of an author's name.",
    "year": "2021, 2019-2021 or 2019-.",
    "tag": "A tag or the tags nested in it. Repeat it for all of several.",
    "category": "The frontmatter's category, categories or type.",
    "status": "unread, reading or read, or the frontmatter's status.",
    "entity": "The frontmatter's entity.",
    "since": "From this YYYY[-MM[-DD]].",
    "until": "Up to this YYYY[-MM[-DD]].",
    "where": "key=value, for any frontmatter key. Repeat it for all of several.",
}
_REPEATED = ("kind", "tag", "where")


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `filters` parameter by one option per filter, apart from those that it declares itself."""
    own = inspect.signature(command).parameters
    added = {name: text for name, text in _HELP.items() if name not in own}

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        filters = Filters(**{name: arguments.pop(name) for name in added})
        command(filters=filters, **arguments)

    parameters = [parameter for parameter in own.values() if parameter.name != "filters"]
    for name, text in added.items():
        flags = ["--document", "--doc"] if name == "document" else [f"--{name}"]
        option = typer.Option(*flags, help=text, rich_help_panel="Filters", show_default=False)
        kind: Any = list[str] | None if name in _REPEATED else str | None
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option])
        )
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
