"""Everything that a program can be written against, one line each. `make docs` adds new lines to surface.txt."""

import inspect
from dataclasses import fields
from pathlib import Path

import jarvis_query
from jarvis_core.settings.model import ENVIRONMENT, KEYS
from jarvis_core.snapshot.filters import Filters
from jarvis_pipeline.definitions import defs
from jarvis_query.mcp.server import MCP_TOOLS
from jarvis_web.app import create_app
from scripts.references import commands

RECORD = Path(__file__).with_name("surface.txt")


def recorded(*, json):
    """The JSON fields are seen by running the commands, which the story does."""
    return {line for line in RECORD.read_text().splitlines() if line.startswith("json ") == json}


def declared():
    for name, command in commands():
        yield f"command {name}"
        yield from (
            f"option {name} {flag}" for parameter in command.params for flag in parameter.opts if flag.startswith("-")
        )
    for path, methods in create_app(None, "").openapi()["paths"].items():
        yield from (f"route {method.upper()} {path}" for method in methods)
    for tool in MCP_TOOLS:
        yield from (f"mcp {tool.name} {name}".strip() for name in ("", *tool.definition.parameters["properties"]))
    definitions = defs()
    yield from (f"asset {spec.key.to_user_string()}" for spec in definitions.resolve_all_asset_specs())
    for kind in ("job", "sensor", "schedule"):
        yield from (f"{kind} {definition.name}" for definition in getattr(definitions, f"{kind}s"))
    yield from (f"setting {key}" for key in (*KEYS, *ENVIRONMENT.values()))
    yield from (f"python {name}" for name in jarvis_query.__all__)
    yield from (f"python Hit.{field.name}" for field in fields(jarvis_query.Hit))
    yield from (f"python filter {field.name}" for field in fields(Filters))
    for name in ("open", "search", "suggest", "references", "cited_by", "missing", "figures"):
        method = getattr(jarvis_query.Library, name)
        names = inspect.signature(method).parameters
        yield from (f"python {method.__qualname__} {place} {parameter}" for place, parameter in enumerate(names))


def json_fields(prefix, value):
    """Maps that are keyed by the user's own data are not entered."""
    for item in value if isinstance(value, list) else ():
        yield from json_fields(prefix, item)
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield f"json {prefix}.{name}"
        if name not in ("usage", "origins", "properties", "tags", "kinds", "states", "stale"):
            yield from json_fields(f"{prefix}.{name}", inner)


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted({*RECORD.read_text().splitlines(), *declared()})))
