"""Everything that the catalog is made from, as it is now."""

import os
from dataclasses import dataclass
from functools import cached_property

from jarvis_core.home.paths import Home
from jarvis_core.model.labels import LabelStore
from jarvis_core.model.marks import Marks
from jarvis_core.privacy.store import Flag, PrivacyStore
from jarvis_core.settings.model import Settings
from jarvis_pipeline.fetch.bibliographies.imports import Imported, load_import, without_moved_entries
from jarvis_pipeline.fetch.folders import Scan
from jarvis_pipeline.store.catalog import Catalog, Inventory
from jarvis_pipeline.store.choices import Addition, Choices, load_choices
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.merges import MergeStore


@dataclass
class CatalogInputs:
    choices: Choices
    imports: list[Imported]
    previous: Inventory
    scan: Scan
    settings: Settings
    flags: dict[str, Flag]
    lost_copies: list[str]
    stamps: list[str]
    """Strings that change when the user's marks, labels or merges do."""

    @cached_property
    def signature(self) -> str:
        """A hash that changes when a sync would have something new to look at."""
        files = sorted(
            (file.path, file.resolved, file.stamp, file.offline, file.in_vault) for file in self.scan.files.values()
        )
        return signature_of(files, self.signature_without_files)

    @property
    def private_dirs_are_set(self) -> bool:
        return "private_vault_dirs" in self.settings.chat.model_fields_set

    @property
    def signature_without_files(self) -> str:
        """A hash of the imports, the user's choices, flags and marks, and the settings that the catalog depends on."""
        imports = [(imported.source, imported.stamp) for imported in self.imports]
        rag = self.settings.rag
        opted_in = (self.settings.sync.lookup_metadata, rag.figure_captions, rag.summaries, rag.infer_metadata)
        settings = (self.settings.chat.private_vault_dirs, self.private_dirs_are_set, opted_in)
        sources = self.choices.all_sources(self.settings)
        return signature_of(imports, self.choices, self.flags, self.stamps, sources, settings)


def gather_inputs(home: Home, settings: Settings, settle: float = 0, *, reimport: bool = True) -> CatalogInputs:
    choices = load_choices(home)
    previous = Catalog(home).inventory()
    sources = choices.all_sources(settings)
    imports = [load_import(home, source, reread=reimport) for source in sources if source.kind != "folder"]
    imports = without_moved_entries(imports)
    scan = Scan(previous, str(home.root), settle)
    for source in sources:
        if source.kind == "folder":
            scan.add_folder(source.path, is_vault=source.path == str(settings.chat.vault_path))
    added = (added_file(home, addition) for addition in choices.additions.values())
    attached = (path for imported in imports for reference in imported.references for path in reference.attachments)
    scan.add_files(filter(None, (*added, *attached)))
    flags = PrivacyStore(home).flags()
    lost_copies = _lost_copies(home, choices)
    stamps = [*Marks(home).stamps(), LabelStore(home).stamp(), MergeStore(home).stamp()]
    return CatalogInputs(choices, imports, previous, scan, settings, flags, lost_copies, stamps)


def _lost_copies(home: Home, choices: Choices) -> list[str]:
    """A line for each download or upload that has gone, since the library had the only copy."""
    own_folders = tuple(f"{home.user / folder}/" for folder in ("downloads", "uploads"))
    paths = filter(None, (added_file(home, addition) for addition in choices.additions.values()))
    return [
        f"{path} is missing. Restore it from a backup, or drop it with `jarvis sources forget`."
        for path in paths
        if path.startswith(own_folders) and not os.path.exists(path)
    ]


def added_file(home: Home, addition: Addition) -> str | None:
    """The path of an addition's file, if it has one. Joining leaves a user's absolute path as it is."""
    return addition.file and os.path.join(home.user / "downloads", addition.file)
