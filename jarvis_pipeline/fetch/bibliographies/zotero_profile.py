"""Finding Zotero's folders from its preferences."""

import configparser
import json
import os
import re
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct

_ROOTS = (".zotero/zotero", "Library/Application Support/Zotero")


def find_database(given: Path | None) -> Path:
    """Find `zotero.sqlite` at the given file or folder, or else in the default profile's data directory."""
    place = given or _data_folder(next(iter(_profiles()), None))
    database = place if place.is_file() else place / "zotero.sqlite"
    if not database.is_file():
        raise JarvisError(
            f"There is no Zotero database at {database}. Run `jarvis import zotero FOLDER` "
            "with the data directory shown in Zotero under Settings > Advanced."
        )
    return database


def linked_files_folder(data_folder: Path) -> str | None:
    """Where relative links start: as set in the profile that uses this data directory, or else in the default one."""
    profiles = _profiles()
    wanted = os.path.realpath(data_folder)
    owners = [profile for profile in profiles if os.path.realpath(_data_folder(profile)) == wanted]
    folders = (_preference(profile, "baseAttachmentPath") for profile in owners or profiles[:1])
    return next(filter(None, folders), None)


def _data_folder(profile: Path | None) -> Path:
    chosen = _preference(profile, "dataDir") if profile else None
    return Path(chosen) if chosen else Path.home() / "Zotero"


def _profiles() -> list[Path]:
    """The folders of all profiles, the default first."""
    roots = [Path.home() / root for root in _ROOTS]
    listed = [profile for root in roots for profile in _listed_profiles(root)]
    containers = [*roots, *(root / "Profiles" for root in roots)]
    present = [prefs.parent for container in containers for prefs in sorted(container.glob("*/prefs.js"))]
    return [profile for profile in distinct([*listed, *present]) if os.path.isdir(profile)]


def _listed_profiles(root: Path) -> list[Path]:
    listing = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        listing.read(root / "profiles.ini", encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError):
        return []
    sections = [section for section in listing.values() if "Path" in section]
    sections.sort(key=lambda section: section.get("Default") != "1")
    # Joining leaves an absolute path as it is, so `IsRelative` need not be read.
    return [root / section["Path"] for section in sections]


def _preference(profile: Path, name: str) -> str | None:
    try:
        text = (profile / "prefs.js").read_text(encoding="utf-8", errors="replace")
        found = re.search(rf'"extensions\.zotero\.{name}", *(".*")\);', text)
        return str(json.loads(found[1])) if found else None
    except (OSError, ValueError):
        return None
