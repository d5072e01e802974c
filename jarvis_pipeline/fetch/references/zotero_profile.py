"""Finding Zotero's folders from its preferences."""

import json
import re
from pathlib import Path

from jarvis_core.errors import JarvisError

_PROFILES = (".zotero/zotero", "Library/Application Support/Zotero/Profiles")


def preference(name: str) -> str | None:
    for prefs in (path for folder in _PROFILES for path in sorted((Path.home() / folder).glob("*/prefs.js"))):
        text = prefs.read_text(encoding="utf-8", errors="replace")
        if found := re.search(rf'"extensions\.zotero\.{name}", *(".*")\);', text):
            return str(json.loads(found[1]))
    return None


def find_database(given: Path | None) -> Path:
    place = given or Path(preference("dataDir") or Path.home() / "Zotero")
    database = place / "zotero.sqlite" if not place.is_file() else place
    if not database.is_file():
        raise JarvisError(
            f"There is no Zotero database at {database}. Run `jarvis-pipeline import zotero FOLDER` "
            "with the data directory shown in Zotero under Settings > Advanced."
        )
    return database
