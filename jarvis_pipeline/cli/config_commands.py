"""`config` and `sources`."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home, absolute
from jarvis_core.model.sources import listed_sources
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import HIDDEN, ResolvedSetting, describe_settings, load_settings
from jarvis_core.settings.model import ENVIRONMENT

config = typer.Typer()
sources = typer.Typer()


@config.callback(invoke_without_command=True)
def show_config(context: typer.Context, as_json: AsJson = False) -> None:
    """Show every setting and where its value came from. Secrets are hidden."""
    if context.invoked_subcommand:
        return
    home = Home.locate()
    settings = [_without_feed_tokens(setting) for setting in describe_settings(home)]
    if as_json:
        print_json(settings)
        return
    say(f"# {home.config}")
    for setting in settings:
        value = "(not set)" if setting.value is None else json.dumps(setting.value, ensure_ascii=False)
        assignment = f"{setting.key} = {value}"
        say(f"{assignment:<72} # {setting.origin}")


def _without_feed_tokens(setting: ResolvedSetting) -> ResolvedSetting:
    """A personal feed's query holds a token."""
    if setting.key != "digest.feeds" or not isinstance(setting.value, list):
        return setting
    return replace(setting, value=[re.sub(r"\?.+", f"?{HIDDEN}", url) for url in setting.value])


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
        say("`jarvis backfill --dry-run` shows what that makes stale.")


@sources.callback(invoke_without_command=True)
def list_sources(context: typer.Context, as_json: AsJson = False) -> None:
    """List the folders and imports that a sync reads."""
    if context.invoked_subcommand:
        return
    home = Home.locate()
    listed = listed_sources(home, load_settings(home))
    if as_json:
        print_json(listed)
        return
    for source in listed:
        line = f"{source.kind:<7} {source.path}"
        if source.from_settings:
            line += " (from the settings)"
        if not source.present:
            line += " (not there)"
        say(line)
    if not listed:
        warn("There are no sources yet. Run `jarvis sync FOLDER`.")


@sources.command()
def forget(path: Annotated[Path, typer.Argument(readable=False)]) -> None:
    """Stop reading a folder, an import or an added file, and drop its documents. No file is touched."""
    from jarvis_pipeline.catalog.inputs import added_file
    from jarvis_pipeline.cli.sync_commands import print_summary
    from jarvis_pipeline.cli.sync_output import runner_with_progress
    from jarvis_pipeline.fetch.bibliographies.imports import cache_path
    from jarvis_pipeline.store.choices import Choices, changing_choices

    home = Home.locate()
    given = absolute(path)
    real_paths = {os.path.realpath(given), os.path.realpath(given / "zotero.sqlite")}
    from_settings = Choices().all_sources(load_settings(home))
    if any(os.path.realpath(source.path) in real_paths for source in from_settings):
        raise JarvisError(f"{given} is `sync.pdf_watch_dir` or `chat.vault_path`. Clear that setting instead.")
    with changing_choices(home) as choices:
        forgotten = [source for source in choices.sources if os.path.realpath(source.path) in real_paths]
        added = [key for key, addition in choices.additions.items() if added_file(home, addition) == str(given)]
        if not (forgotten or added):
            raise JarvisError(f"{given} is not a source. `jarvis sources` lists them.")
        choices.sources = [source for source in choices.sources if source not in forgotten]
        choices.additions = {key: addition for key, addition in choices.additions.items() if key not in added}
    for source in forgotten:
        cache_path(home, source).unlink(missing_ok=True)
    with runner_with_progress(home) as runner:
        manifest = runner.quick()
    say(f"Forgot {given}. No file was touched.")
    print_summary(manifest)
