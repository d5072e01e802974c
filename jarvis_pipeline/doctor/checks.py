"""The checks that need no network. None of them changes anything."""

import os
import shutil
from collections.abc import Iterator

from jarvis_core.encoders.cache import find_encoder
from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import current_folder, intact_manifest, stale_stages
from jarvis_core.text.strings import counted
from jarvis_pipeline.catalog.inputs import gather_inputs
from jarvis_pipeline.catalog.notices import unmatched_private_dirs
from jarvis_pipeline.doctor.damage import find_damage
from jarvis_pipeline.doctor.findings import Finding
from jarvis_pipeline.doctor.services import check_providers, try_services
from jarvis_pipeline.doctor.stuck_work import check_stuck_work
from jarvis_pipeline.doctor.user_data import check_user_data
from jarvis_pipeline.store.encoders import model_failures

MIN_FREE_MB = 200
_REPAIR = "Run `jarvis doctor --repair`."


def examine(home: Home, *, online: bool) -> list[Finding]:
    try:
        settings = load_settings(home)
    except JarvisError as error:
        fault = Finding("fault", "settings", str(error))
        return [fault, *_check_disk(home), *check_user_data(home), *check_stuck_work(home)]
    findings = [
        Finding("ok", "settings", f"{home.config} is valid." if home.config.exists() else "All are at their defaults."),
        *_check_folders(home, settings),
        *_check_models(home, settings),
        *check_providers(settings),
        *(try_services(settings) if online else ()),
        *_check_disk(home),
        *_check_stored_data(home, settings),
        *check_user_data(home),
        *check_stuck_work(home),
    ]
    # Several checks can run into one damaged file.
    return distinct(findings)


def _check_folders(home: Home, settings: Settings) -> Iterator[Finding]:
    try:
        inputs = gather_inputs(home, settings, reimport=False)
    except JarvisError as error:
        yield Finding("fault", "your data", str(error))
        return
    sources = inputs.choices.all_sources(settings)
    import_paths = [imported.source.path for imported in inputs.imports]
    gone = [f"{path} is not there." for path in import_paths if not os.path.exists(path)]
    for problem in (*inputs.scan.problems, *gone):
        yield Finding("fault", "folders", f"{problem} Mount it, or correct its path or permissions.")
    for problem in inputs.lost_copies:
        yield Finding("fault", "your data", problem)
    for problem in unmatched_private_dirs(inputs):
        yield Finding("fault", "privacy", problem)
    if not sources:
        yield Finding("note", "folders", "There are none yet. Run `jarvis sync FOLDER`.")
    elif not (inputs.scan.problems or gone):
        files = counted(len(inputs.scan.files), "file")
        yield Finding("ok", "folders", f"{files} in {counted(len(sources), 'source')}.")


def _check_models(home: Home, settings: Settings) -> Iterator[Finding]:
    for model in filter(None, (settings.rag.embed_model, settings.rag.rerank_model)):
        if encoder := find_encoder(model):
            yield Finding("note" if encoder.notice else "ok", "models", encoder.notice or f"{model} is exported.")
        elif failure := model_failures(home).get(model):
            yield Finding("fault", "models", failure)
        elif model.startswith(("/", "~", ".")) and not os.path.isdir(os.path.expanduser(model)):
            yield Finding("fault", "models", f"There is no model folder {model}. Correct the setting.")
        else:
            yield Finding("note", "models", f"{model} is not fetched yet. `jarvis sync` fetches it.")


def _check_disk(home: Home) -> Iterator[Finding]:
    place = next(path for path in (home.root, *home.root.parents) if path.exists())
    free = shutil.disk_usage(place).free // 2**20
    manifest = intact_manifest(home)
    snapshot_bytes = sum(stored.size for stored in manifest.files.values()) if manifest else 0
    # A rebuilt snapshot stands beside the old one for a moment.
    needed = MIN_FREE_MB + snapshot_bytes // 2**20
    if not os.access(place, os.W_OK):
        yield Finding("fault", "disk", f"{place} cannot be written. Correct its permissions, or set JARVIS_HOME.")
    elif free < needed:
        yield Finding("fault", "disk", f"{free:,} MB are free, and a sync can need {needed:,} MB. Free some space.")
    else:
        yield Finding("ok", "disk", f"{free:,} MB are free.")


def _check_stored_data(home: Home, settings: Settings) -> Iterator[Finding]:
    if found := find_damage(home, settings):
        for damage in found:
            yield Finding("fault", damage.subject, f"{damage.description} {_REPAIR}")
    elif not current_folder(home):
        yield Finding("note", "snapshot", "There is none yet. Run `jarvis sync FOLDER`.")
    elif manifest := intact_manifest(home):
        yield Finding("ok", "snapshot", f"{counted(manifest.chunks, 'chunk')}; every file matches its checksum.")
        if stale := stale_stages(manifest, settings):
            yield Finding("note", "snapshot", f"Stale: {', '.join(stale)}. Run `jarvis backfill`.")
        if manifest.failed:
            yield Finding("note", "snapshot", f"{manifest.failed:,} failed. See `jarvis list --state failed`.")
