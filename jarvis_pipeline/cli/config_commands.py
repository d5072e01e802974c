"""`config` and `sources`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home, absolute
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import describe_settings, load_settings
from jarvis_core.settings.model import ENVIRONMENT

config = typer.Typer()
sources = typer.Typer()


@config.callback(invoke_without_command=True)
def show_config(context: typer.Context, as_json: AsJson = False) -> None:
    """Show every setting and where its value came from. Secrets are hidden."""
    if context.invoked_subcommand:
        return None
    home = Home.locate()
    settings = describe_settings(home)
    if as_json:
        return print_json(settings)
    say(f"# {home.config}")
    for setting in settings:
        value = "(not set)" if setting.value is None else json.dumps(setting.value, ensure_ascii=False)
        say(f"{f'{setting.key} = {value}':<72} # {setting.origin}")
    return None


@config.command("set")
def set_config(key: Annotated[str, typer.Argument(help="Such as rag.chunk_size.")], value: str) -> None:
    """Set one key in config.toml, keeping the file's comments."""
    from jarvis_core.settings.editing import full_key, set_setting

    key = full_key(key)
    set_setting(Home.locate(), key, value)
    say(f"Set {key}.")
    if os.environ.get(ENVIRONMENT.get(key, "")):
        warn(f"{ENVIRONMENT[key]} is set in the environment, and overrides it.")
    if key in ("rag.embed_model", "rag.query_prompt", "rag.document_prompt", "rag.chunk_size", "rag.chunk_overlap"):
        say("`jarvis-pipeline backfill --dry-run` shows what that makes stale.")


@sources.callback(invoke_without_command=True)
def list_sources(context: typer.Context, as_json: AsJson = False) -> None:
    """List the folders and imports that a sync reads."""
    from jarvis_pipeline.store.choices import load_choices

    if context.invoked_subcommand:
        return None
    home = Home.locate()
    choices = load_choices(home)
    found = [
        {
            "kind": one.kind,
            "path": one.path,
            "present": os.path.exists(one.path),
            "from_settings": one not in choices.sources,
        }
        for one in choices.all_sources(load_settings(home))
    ]
    if as_json:
        return print_json(found)
    for one in found:
        remarks = " (from the settings)" * bool(one["from_settings"]) + " (not there)" * (not one["present"])
        say(f"{one['kind']:<7} {one['path']}{remarks}")
    return None if found else warn("There are no sources yet. Run `jarvis-pipeline sync FOLDER`.")


@sources.command()
def forget(path: Annotated[Path, typer.Argument(readable=False)]) -> None:
    """Stop reading a folder, an import or an added file, and drop its documents. No file is touched."""
    from jarvis_pipeline.catalog.inputs import added_file
    from jarvis_pipeline.cli.sync_commands import report
    from jarvis_pipeline.cli.sync_output import watched_runner
    from jarvis_pipeline.fetch.bibliographies.imports import kept_at
    from jarvis_pipeline.store.choices import Choices, changing_choices

    home, given = Home.locate(), absolute(path)
    names = {os.path.realpath(given), os.path.realpath(given / "zotero.sqlite")}
    if any(os.path.realpath(one.path) in names for one in Choices().all_sources(load_settings(home))):
        raise JarvisError(f"{given} is `sync.pdf_watch_dir` or `chat.vault_path`. Clear that setting instead.")
    with changing_choices(home) as choices:
        forgotten = [source for source in choices.sources if os.path.realpath(source.path) in names]
        added = [key for key, addition in choices.additions.items() if added_file(home, addition) == str(given)]
        if not (forgotten or added):
            raise JarvisError(f"{given} is not a source. `jarvis-pipeline sources` lists them.")
        choices.sources = [source for source in choices.sources if source not in forgotten]
        choices.additions = {key: addition for key, addition in choices.additions.items() if key not in added}
    for source in forgotten:
        kept_at(home, source).unlink(missing_ok=True)
    with watched_runner(home) as runner:
        manifest = runner.quick()
    say(f"Forgot {given}. No file was touched.")
    report(manifest)
