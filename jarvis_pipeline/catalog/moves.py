"""Telling a folder that has been moved from one that cannot be reached."""

import os
from collections import Counter

from jarvis_pipeline.store.catalog import Inventory, ScannedFile


def without_moved(files: list[ScannedFile], previous: Inventory) -> list[ScannedFile]:
    """Leave out each unreachable file that has just turned up in another place, so that it does not show twice.

    Where half of a folder's files have, the folder has moved, and the rest were renamed, edited or deleted.
    """
    offline = [file for file in files if file.offline]
    if not offline:
        return files
    known = {file.path for file in previous.files}
    arrived = {file.path: file for file in files if file.path not in known}
    by_content = {(file.sha256, os.path.basename(file.path)): file for file in arrived.values() if file.key}
    pairs = ((file, by_content.get((file.sha256, os.path.basename(file.path)))) for file in offline)
    moves = dict(_differing_folders(old.path, new.path) for old, new in pairs if new)
    contents = {file.sha256 for file in arrived.values() if file.key}

    def moved_folders(file: ScannedFile) -> list[str]:
        return [folder for folder in _folders_above(file.path) if folder in moves]

    def has_turned_up(file: ScannedFile) -> bool:
        new_paths = (moves[old] + file.path[len(old) :] for old in moved_folders(file))
        return file.sha256 in contents or any(path in arrived for path in new_paths)

    gone = {file.path for file in offline if has_turned_up(file)}
    held = Counter(folder for file in offline for folder in moved_folders(file))
    turned_up = Counter(folder for file in offline if file.path in gone for folder in moved_folders(file))
    moved_whole = {folder for folder, count in turned_up.items() if 2 * count >= held[folder] and count > 1}
    gone |= {file.path for file in offline if not moved_whole.isdisjoint(moved_folders(file))}
    return [file for file in files if file.path not in gone]


def _differing_folders(old: str, new: str) -> tuple[str, str]:
    """The two paths without the end that they share."""
    while os.path.basename(old) and os.path.basename(old) == os.path.basename(new):
        old, new = os.path.dirname(old), os.path.dirname(new)
    return old.rstrip("/"), new.rstrip("/")


def _folders_above(path: str) -> list[str]:
    return [path[:end] for end, character in enumerate(path) if character == "/"]
