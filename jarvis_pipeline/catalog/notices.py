"""The notices about privacy that the user sees after a sync."""

import time

from jarvis_core.home.paths import Home
from jarvis_core.privacy.folders import in_private_folder
from jarvis_core.privacy.store import PrivacyStore
from jarvis_pipeline.catalog.inputs import CatalogInputs
from jarvis_pipeline.store.catalog import Catalog

# A notice is repeated for this long, since nobody may have watched the sync that caused it.
_NOTICE_SECONDS = 7 * 24 * 3600


def turned_public(home: Home) -> list[str]:
    """A line for each document that has lately turned public, latest first."""
    since = time.time() - _NOTICE_SECONDS
    records = PrivacyStore(home).records()
    times = {doc_id: record.turned_public for doc_id, record in records.items() if record.turned_public > since}
    entries = Catalog(home).entries_among(list(times)) if times else []
    return [
        f"Now public: {entry.source} ({time.strftime('%F %T', time.localtime(times[entry.doc_id]))}). "
        "It is no longer marked private, so cloud models can read it."
        for entry in sorted(entries, key=lambda entry: -times[entry.doc_id])
    ]


def unmatched_private_dirs(inputs: CatalogInputs) -> list[str]:
    """A line for each of `chat.private_vault_dirs` that covers no file and may be misspelt. `private` is exempt."""
    files = inputs.scan.files.values()
    if not files:
        return []

    def covers_a_file(entry: str) -> bool:
        if any(in_private_folder(imported.source.path, (entry,)) for imported in inputs.imports):
            return True
        return any(in_private_folder(file.path, (entry,), file.resolved) for file in files)

    return [
        f"`{entry}` in `chat.private_vault_dirs` matches no file of the library. Check its spelling."
        for entry in inputs.settings.chat.private_vault_dirs
        if entry.lower() != "private" and not covers_a_file(entry)
    ]
