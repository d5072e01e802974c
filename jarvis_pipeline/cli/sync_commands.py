"""`sync`, `import` and `backfill`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home, absolute
from jarvis_core.model.bibliography_formats import format_of_bibliography
from jarvis_core.model.literature_notes import notes_summary
from jarvis_core.model.requests import MARK, Requests
from jarvis_core.process.commands import AsJson, print_json, say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.manifest import Manifest, current_folder, require_folder
from jarvis_core.text.strings import counted

if TYPE_CHECKING:
    from jarvis_pipeline.fetch.bibliographies.imports import Imported

_MISSING_SHOWN = 20


def sync(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="FOLDER", help="Folders to read from now on.", readable=False)
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Stop once everything is searchable by keyword.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Try failed files and pages again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring the library up to date with your folders. Ctrl-C keeps what is done."""
    from jarvis_pipeline.cli.sync_output import runner_with_progress

    home = Home.locate()
    _remember_folders(home, [absolute(folder) for folder in folders or ()])
    # The app runs only a quick sync after a mark, which would otherwise leave its paper waiting for a vector.
    embeds = not quick or any(request.action == MARK for request in Requests(home).pending())
    with runner_with_progress(home, repeat_failures=retry, embeds=embeds) as runner:
        manifest = runner.quick(retry=retry, few_vectors=embeds)
        if not quick:
            if manifest.backlog.pages or manifest.backlog.vectors > 100:
                warn(f"Searchable by keyword now. Still to do: {manifest.backlog}.")
            manifest = runner.drain(manifest)
    print_summary(manifest, as_json=as_json)


def import_references(
    source: Annotated[str, typer.Argument(metavar="zotero|FILE", help="A .bib, .ris or CSL .json file.")],
    folder: Annotated[Path | None, typer.Argument(help="Zotero's data directory, if Jarvis cannot find it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Read Zotero's database or an export as BibTeX, RIS or CSL-JSON. Later syncs follow it."""
    from jarvis_core.model.sources import Source
    from jarvis_pipeline.cli.sync_output import runner_with_progress
    from jarvis_pipeline.fetch.bibliographies.imports import load_import
    from jarvis_pipeline.fetch.bibliographies.zotero_profile import find_database
    from jarvis_pipeline.store.choices import changing_choices

    home = Home.locate()
    load_settings(home)
    file_format = format_of_bibliography(source)
    if source.lower() == "zotero":
        origin = Source("zotero", str(find_database(absolute(folder) if folder else None)))
    elif folder is None and file_format:
        origin = Source(file_format.name, str(absolute(source)))
    else:
        raise UsageError(
            "Give `zotero`, or one file that ends in .bib, .ris or .json. If it ends otherwise, rename it."
        )
    imported = load_import(home.create(), origin)
    if imported.problem:
        raise JarvisError(imported.problem)
    with changing_choices(home) as choices:
        choices.remember(origin)
    with runner_with_progress(home) as runner:
        manifest = runner.quick()
    _print_import(imported, as_json=as_json)
    if not as_json:
        print_summary(manifest)


def _print_import(imported: "Imported", *, as_json: bool) -> None:
    attachments = dict.fromkeys(path for reference in imported.references for path in reference.attachments)
    missing = [path for path in attachments if not os.path.isfile(path)]
    found = len(attachments) - len(missing)
    for line in imported.warnings:
        warn(line)
    if as_json:
        print_json({"entries": len(imported.references), "attachments": found, "missing_attachments": missing})
        return
    for path in missing[:_MISSING_SHOWN]:
        warn(f"Missing attachment: {path}")
    if len(missing) > _MISSING_SHOWN:
        warn(f"… and {len(missing) - _MISSING_SHOWN:,} more. `--json` names them all.")
    say(
        f"Imported {counted(len(imported.references), 'reference')} from {imported.source.path}: "
        f"{counted(found, 'attachment')} found, {len(missing):,} missing."
    )


def backfill(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be redone.")] = False,
    shards: Annotated[
        bool, typer.Option("--shards", help="Spread the work over the runs or machines of `up`.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Redo the stages that an upgrade, or a change of chunker settings or embedding model, has made stale."""
    from jarvis_pipeline.cli.sync_output import runner_with_progress
    from jarvis_pipeline.convert.pages import begin_backfill
    from jarvis_pipeline.index.backlog import preview_backfill

    home = Home.locate()
    require_folder(home)
    preview = preview_backfill(home, load_settings(home))
    if dry_run and as_json:
        print_json(preview)
        return
    if dry_run:
        for line in preview.lines():
            say(line)
        return
    for line in preview.lines():
        warn(line)
    with runner_with_progress(home) as runner:
        begin_backfill(home)
        manifest = runner.quick()
        if shards:
            from jarvis_pipeline.runtime.shards import run_shards

            run_shards(home, warn)
            manifest = runner.quick()
        manifest = runner.drain(manifest)
    print_summary(manifest, as_json=as_json)


def print_summary(manifest: Manifest, *, as_json: bool = False) -> None:
    note_problems = notes_summary(Home.locate()).problems.values()
    manifest = replace(manifest, problems=[*manifest.problems, *note_problems])
    for problem in manifest.problems:
        warn(problem)
    if as_json:
        names = ("documents", "failed", "chunks", "vectors", "backlog", "problems", "notices")
        print_json({name: getattr(manifest, name) for name in names})
        return
    failed = f" {manifest.failed:,} failed: see `jarvis list --state failed`." if manifest.failed else ""
    say(f"The library has {counted(manifest.documents, 'document')} in {counted(manifest.chunks, 'chunk')}.{failed}")
    if manifest.backlog:
        say(f"Keyword search is ready. `jarvis sync` does the rest: {manifest.backlog}.")


def _remember_folders(home: Home, folders: list[Path]) -> None:
    from jarvis_core.model.sources import Source
    from jarvis_pipeline.store.choices import changing_choices, load_choices

    known = load_choices(home).all_sources(load_settings(home))
    given = [Source("folder", str(folder)) for folder in folders]
    new = [source for source in given if source not in known]
    for source in new:
        if not os.path.isdir(source.path):
            hint = "For one file, run `jarvis add`." if os.path.exists(source.path) else "Check the path."
            raise UsageError(f"{source.path} is not a folder. {hint}")
    if new:
        with changing_choices(home) as choices:
            for source in new:
                choices.remember(source)
    elif not (known or current_folder(home) or (home.user / "requests").exists()):
        raise UsageError("There are no folders to read yet. Run `jarvis sync FOLDER`.")
