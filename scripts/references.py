"""Writes the command and settings references from the code. A test checks that they are current."""

import json
from pathlib import Path

import typer

from jarvis_core.settings.model import ENVIRONMENT, KEYS, Settings, meaning_of
from jarvis_pipeline.cli.app import app as pipeline
from jarvis_query.cli.app import app as query
from jarvis_web.cli import app as web

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- generated -->\n"


def commands():
    """Each with its full name, subcommands included."""

    def walk(name, command):
        yield name, command
        for word, inner in getattr(command, "commands", {}).items():
            yield from walk(f"{name} {word}", inner)

    for name, app in (("jarvis-pipeline", pipeline), ("jarvis-query", query), ("jarvis-web", web)):
        yield from walk(name, typer.main.get_command(app))


def command_reference():
    blocks, filters = ["Written by `make docs`. [Commands](commands.md) has the conventions and the JSON."], {}
    for name, command in commands():
        arguments = [one.metavar or one.name.upper() for one in command.params if one.param_type_name == "argument"]
        shared = [one for one in command.params if getattr(one, "rich_help_panel", None) == "Filters"]
        filters |= {one.name: _option(one) for one in shared}
        usage = " ".join([name, *arguments, *["[filters]"] * bool(shared)])
        options = [_option(one) for one in command.params if one.param_type_name == "option" and one not in shared]
        blocks += [f"{'###' if ' ' in name else '##'} `{usage}`", command.help, "\n".join(options)]
    return "\n\n".join(filter(None, [*blocks, "## Filters", "\n".join(filters.values())]))


def settings_reference():
    defaults, lines = (
        Settings().model_dump(mode="json"),
        ["| Key | Default | Environment | Meaning |", "|---|---|---|---|"],
    )
    for key in KEYS:
        section, name = key.split(".")
        default = "" if defaults[section][name] in (None, "", []) else f"`{json.dumps(defaults[section][name])}`"
        lines.append(
            f"| `{key}` | {default} | {f'`{ENVIRONMENT[key]}`' if key in ENVIRONMENT else ''} | {meaning_of(key)} |"
        )
    return "\n".join(lines)


def pages():
    made = {DOCS / "reference.md": command_reference(), DOCS / "settings.md": settings_reference()}
    return {path: f"{path.read_text().partition(MARK)[0]}{MARK}{text}\n" for path, text in made.items()}


def _option(option):
    flags = ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))
    default = f" Default: {option.default}." if option.default and not option.is_flag else ""
    return f"- {flags}{f': {option.help}' if option.help else ''}{default}"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
