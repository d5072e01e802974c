"""Clearing damage out of the way, so that a sync makes those things again. The user's own data is never touched."""

import shutil

from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import current_folder
from jarvis_pipeline.doctor.damage import Damage, find_damage
from jarvis_pipeline.store.previous import CONDEMNED


def discard_damage(home: Home, settings: Settings) -> list[Damage]:
    damage = find_damage(home, settings)
    with writing(home):
        for path in (one.discard for one in damage if one.discard):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        # It goes on answering what it can until the next one is published.
        if any(one.subject == "snapshot" for one in damage) and (folder := current_folder(home)) and folder.is_dir():
            (folder / CONDEMNED).touch()
    return damage
