"""Clearing damage out of the way, so that a sync makes those things again. The user's own data is never touched."""

import shutil

from jarvis_core.home.locks import writing
from jarvis_core.home.paths import Home
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import current_folder
from jarvis_pipeline.doctor.damage import Damage, find_damage
from jarvis_pipeline.store.previous import CONDEMNED


def discard_damage(home: Home, settings: Settings) -> list[Damage]:
    found = find_damage(home, settings)
    with writing(home):
        for damage in found:
            if damage.discard and damage.discard.is_dir():
                shutil.rmtree(damage.discard)
            elif damage.discard:
                damage.discard.unlink(missing_ok=True)
        if any(damage.subject == "snapshot" for damage in found):
            # The snapshot is only marked, so that it answers what it can until the next one is published.
            folder = current_folder(home)
            if folder and folder.is_dir():
                (folder / CONDEMNED).touch()
    return found
