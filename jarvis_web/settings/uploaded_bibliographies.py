"""Making an uploaded bibliography a source. The library's copy is the one that syncs read."""

import os
from pathlib import Path

from jarvis_core.home.files import checksum
from jarvis_core.home.paths import Home
from jarvis_core.model.bibliography_formats import format_of_bibliography
from jarvis_core.model.requests import Request
from jarvis_web.settings.sources import keep_private


def import_request(home: Home, upload: Path, *, private: bool) -> Request | None:
    """The request that imports an upload, or None if it is no bibliography. `upload` is alone in its folder."""
    found = format_of_bibliography(upload.name)
    if not found:
        return None
    # The folder is named for the content, so that a file which is uploaded twice is one source.
    folder = upload.parent.with_name(checksum(upload))
    folder.mkdir(exist_ok=True)
    kept = next((path for path in folder.iterdir() if path.suffix == upload.suffix), folder / upload.name)
    os.replace(upload, kept)
    upload.parent.rmdir()
    if private:
        keep_private(home, f"{folder.parent.name}/{folder.name}")
    return Request(action="add-source", target=str(kept), origin="person", fields={"kind": [found.name]})
