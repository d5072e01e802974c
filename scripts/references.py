"""Write the command and settings references from the code. A test checks that they are current."""

import json
from pathlib import Path

import typer

from jarvis_cli.app import PANELS, whole_app
from jarvis_core.settings.model import ENVIRONMENT, KEYS, Settings, meaning_of
from jarvis_pipeline.cli.app import app as pipeline
from jarvis_query.cli.app import app as query
from jarvis_web.cli import app as web

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- generated -->\n"


def commands():
    """Yield the full name and the Click object of every command and subcommand, of every program."""
    yield from _walk("jarvis", typer.main.get_command(whole_app()))
    for name, app in (("jarvis-pipeline", pipeline), ("jarvis-query", query), ("jarvis-web", web)):
        yield from _walk(name, typer.main.get_command(app))


def _walk(name, command):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from _walk(f"{name} {word}", inner)


def command_reference():
    blocks = ["Written by `make docs`. [Commands](commands.md) has the conventions and the JSON."]
    program = typer.main.get_command(whole_app())
    listed = [("jarvis", program)]
    for names in PANELS.values():
        for name in filter(program.commands.__contains__, names):
            listed += _walk(f"jarvis {name}", program.commands[name])
    filter_lines = {}
    for name, command in listed:
        if command.rich_help_panel in PANELS and f"## {command.rich_help_panel}" not in blocks:
            blocks.append(f"## {command.rich_help_panel}")
        options = [param for param in command.params if param.param_type_name == "option"]
        filter_lines |= {option.name: _option_line(option) for option in options if _is_filter(option)}
        option_lines = [_option_line(option) for option in options if not _is_filter(option)]
        blocks += [_heading(name, command), command.help, "\n".join(option_lines)]
    blocks += ["## Filters", "\n".join(filter_lines.values())]
    return "\n\n".join(block for block in blocks if block)


def settings_reference():
    defaults = Settings().model_dump(mode="json")
    lines = ["| Key | Default | Environment | Meaning |", "|---|---|---|---|"]
    for key in KEYS:
        section, name = key.split(".")
        value = defaults[section][name]
        default = "" if value in (None, "", []) else f"`{json.dumps(value)}`"
        variable = f"`{ENVIRONMENT[key]}`" if key in ENVIRONMENT else ""
        lines.append(f"| `{key}` | {default} | {variable} | {meaning_of(key)} |")
    return "\n".join(lines)


def pages():
    """The text that each reference page should have, by its path. What stands before `MARK` is kept."""
    generated = {DOCS / "reference.md": command_reference(), DOCS / "settings.md": settings_reference()}
    texts = {}
    for path, text in generated.items():
        introduction, _, _ = path.read_text().partition(MARK)
        texts[path] = f"{introduction}{MARK}{text}\n"
    return texts


def _argument_usage(argument):
    name = argument.metavar or argument.name.upper()
    usage = name if argument.required else f"[{name}]"
    return usage if argument.nargs == 1 else f"{usage}..."


def _heading(name, command):
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    usage = [name, *map(_argument_usage, arguments)]
    if any(_is_filter(param) for param in command.params):
        usage.append("[filters]")
    is_subcommand = " " in name
    level = "###" if is_subcommand else "##"
    return f"{level} `{' '.join(usage)}`"


def _is_filter(param):
    return getattr(param, "rich_help_panel", None) == "Filters"


def _option_line(option):
    flags = ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))
    meaning = f": {option.help}" if option.help else ""
    default = f" Default: {option.default}." if option.default and not option.is_flag else ""
    return f"- {flags}{meaning}{default}"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
