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
    moves = _folder_moves(offline, list(arrived.values()))
    contents = {file.sha256 for file in arrived.values() if file.key}

    def moved_folders(file: ScannedFile) -> list[str]:
        return [folder for folder in _folders_above(file.path) if folder in moves]

    def has_turned_up(file: ScannedFile) -> bool:
        new_paths = (moves[old] + file.path[len(old) :] for old in moved_folders(file))
        return file.sha256 in contents or any(path in arrived for path in new_paths)

    gone = {file.path for file in offline if has_turned_up(file)}
    offline_counts = Counter(folder for file in offline for folder in moved_folders(file))
    turned_up_counts = Counter(folder for file in offline if file.path in gone for folder in moved_folders(file))
    moved_whole = {
        folder for folder, count in turned_up_counts.items() if 2 * count >= offline_counts[folder] and count > 1
    }
    gone |= {file.path for file in offline if not moved_whole.isdisjoint(moved_folders(file))}
    return [file for file in files if file.path not in gone]


def _folder_moves(offline: list[ScannedFile], arrived: list[ScannedFile]) -> dict[str, str]:
    """Map each old folder to its new path, going by files that have kept their name and content."""
    by_content = {(file.sha256, os.path.basename(file.path)): file for file in arrived if file.key}
    moves = {}
    for old in offline:
        if new := by_content.get((old.sha256, os.path.basename(old.path))):
            old_folder, new_folder = _differing_folders(old.path, new.path)
            moves[old_folder] = new_folder
    return moves


def _differing_folders(old: str, new: str) -> tuple[str, str]:
    """The two paths without the end that they share."""
    while os.path.basename(old) and os.path.basename(old) == os.path.basename(new):
        old, new = os.path.dirname(old), os.path.dirname(new)
    return old.rstrip("/"), new.rstrip("/")


def _folders_above(path: str) -> list[str]:
    return [path[:end] for end, character in enumerate(path) if character == "/"]
