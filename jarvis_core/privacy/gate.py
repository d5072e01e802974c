"""The privacy gate: whether something is private now.

It starts from the last sync's decision, and withholds whatever has changed since in a way that might alter it.
Look-ups, descriptions, chat, drafts, digests and MCP all ask here.
"""

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from pathlib import Path

from jarvis_core.errors import UnreadableError
from jarvis_core.home.files import stamp_of
from jarvis_core.home.paths import Home
from jarvis_core.llm.errors import WithheldError
from jarvis_core.model.digests import Digests
from jarvis_core.model.documents import BibEntry, Document, Pair
from jarvis_core.model.formats import MARKDOWN_SUFFIXES
from jarvis_core.model.literature_notes import papers_behind
from jarvis_core.privacy.changes import (
    CurrentNote,
    current_sha256,
    entry_is_unchanged,
    read_current_note,
    without_stale_words,
)
from jarvis_core.privacy.folders import in_private_folder
from jarvis_core.privacy.private_keys import normal_form, remembered_keys, requested_keys
from jarvis_core.privacy.sources import Source
from jarvis_core.privacy.unmarking import SAME_NOTE
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import current_folder, on_current_snapshot
from jarvis_core.snapshot.tables import Tables
from jarvis_core.text.note_blocks import NAMED_KEY, PAPER_KEY
from jarvis_core.text.sketches import containment
from jarvis_core.text.strings import squash

# Only a sync can tell an edit from a new note at the old path, so until then more of what was read must be there.
_SAME_BEFORE_A_SYNC = 0.75
_DRAFT_SUFFIXES = (*MARKDOWN_SUFFIXES, ".tex", ".bib")
_HAS_ID_OR_CONTENT = """
    doc_id IN (SELECT unnest($1::VARCHAR[])) OR list_has_any(former_ids, $1::VARCHAR[])
    OR content_hash IN (SELECT unnest($2::VARCHAR[]))
"""
_HAS_A_NOTE = """
    kind = 'paper' AND doc_id IN (
        SELECT doc_id FROM (SELECT doc_id, unnest(list_append(former_ids, doc_id)) AS id FROM delta.documents)
        SEMI JOIN (SELECT unnest(properties) AS p FROM delta.documents) ON p.value = id AND list_contains($1, p.key)
    )
"""
# A snapshot never changes, and opening its tables takes longer than a check.
_open_tables = lru_cache(maxsize=1)(Tables)


class Verdict(IntEnum):
    PUBLIC = 0
    UNSURE = 1
    """Withheld, since it is missing, unreadable or replaced, and so may have gone somewhere private."""
    PRIVATE = 2


@dataclass(frozen=True)
class StrictestVerdict:
    """The strictest verdict on some sources, and the first source that got it. No source means that all are public."""

    verdict: Verdict = Verdict.PUBLIC
    source: Source | None = None


class Gate:
    """Says whether documents, and what was made from them, may go to a cloud. Every call looks at the disk again."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self._home = home
        self._private_dirs = settings.chat.private_vault_dirs

    def verdicts(self, documents: Iterable[Document]) -> list[Verdict]:
        """The verdict on each of these documents, which come from the current snapshot or catalog."""
        check = _DiskCheck(self._home, self._private_dirs)
        return [check.document(document) for document in documents]

    def verdict(self, document: Document) -> Verdict:
        return self.verdicts([document])[0]

    def passes(self, document: Document) -> bool:
        return self.verdict(document) == Verdict.PUBLIC

    def public_documents(self, documents: Iterable[Document]) -> list[Document]:
        """The documents that are public, each without what its note has lost since the last sync."""
        check = _DiskCheck(self._home, self._private_dirs)
        public = [document for document in documents if check.document(document) == Verdict.PUBLIC]
        return [self.current(document) if document.source in check.changed else document for document in public]

    def current(self, document: Document) -> Document:
        """The document without any title, name, tag or field that its note has lost since the last sync."""
        now = _edited_note(document)
        return without_stale_words(document, now) if now else document

    def still_says(self, document: Document, text: str) -> bool:
        """Whether a document still has this text.

        Words that were taken out of a note since the last sync may have gone to a private one.
        """
        now = _edited_note(document)
        if not now or now.says(text):
            return True
        return squash(text) == squash(without_stale_words(document, now).title)

    def strictest(self, sources: Sequence[Source]) -> StrictestVerdict:
        """The strictest verdict on documents that were read earlier, with the source that got it.

        Each is followed, by its id and its content, to where the library has it now.
        """
        return _DiskCheck(self._home, self._private_dirs).sources(sources)

    def require_public(self, sources: Sequence[Source]) -> None:
        strictest = self.strictest(sources)
        if strictest.source and strictest.verdict == Verdict.PRIVATE:
            raise WithheldError(f"“{strictest.source.title}” is private. Nothing made from it goes to a cloud model.")
        if strictest.source:
            raise WithheldError(
                f"“{strictest.source.title}” has been moved, changed or deleted, so may be private. "
                "Nothing made from it goes to a cloud model, unless a sync finds it public."
            )


class _DiskCheck:
    """The privacy checks of one call to the gate, which share what has been read from the disk."""

    def __init__(self, home: Home, private_dirs: tuple[str, ...]) -> None:
        self._home = home
        self._private_dirs = private_dirs
        self._remembered = remembered_keys(home)
        self._requested = requested_keys(home)
        self._real_folder = cache(os.path.realpath)
        self.changed: set[str] = set()
        """The paths that have been found with other stamps than at the last sync."""

    def document(self, document: Document) -> Verdict:
        doc_ids = [doc_id for doc_id in (document.doc_id, document.supplement_to) if doc_id]
        if document.visibility != "public" or self._is_private(doc_ids) or self._is_requested(document):
            return Verdict.PRIVATE
        if any(in_private_folder(path, self._private_dirs) for path in document.missing_files):
            return Verdict.PRIVATE
        verdicts = [self._file_verdict(file, document.stamps, document.sketch) for file in document.read_from]
        verdicts += map(_entry_verdict, document.bib_entries)
        if document.error and not any(file.value for file in document.read_from):
            # Its marks cannot be seen, and even its name may tell.
            verdicts.append(Verdict.UNSURE)
        if document.digest_name:
            verdicts.append(self._digest_verdict(document.digest_name))
        if document.kind != "paper":
            verdicts += map(self._paper_verdict, papers_behind(document.properties))
        return max(verdicts, default=Verdict.PUBLIC)

    def sources(self, sources: Sequence[Source]) -> StrictestVerdict:
        holders = self._documents_holding([source for source in sources if source.is_document])
        strictest = StrictestVerdict()
        for source in sources:
            verdict = self._source_verdict(source, holders[source.doc_id] + holders[source.content_hash])
            if verdict > strictest.verdict:
                strictest = StrictestVerdict(verdict, source)
        return strictest

    def _source_verdict(self, source: Source, holders: list[Document]) -> Verdict:
        keys = (source.doc_id, source.content_hash, *(file.value for file in source.read_from))
        if source.private or self._is_private(keys):
            return Verdict.PRIVATE
        verdicts = [self.document(holder) for holder in holders]
        if not any(_still_holds(holder, source) for holder in holders):
            verdicts.append(self._old_files_verdict(source))
        if source.digest:
            verdicts.append(self._digest_verdict(source.digest))
        return max(verdicts)

    def _old_files_verdict(self, source: Source) -> Verdict:
        """The verdict on a source's files at their old paths, where only unchanged files are public.

        It is for a draft, or a document that the library no longer has as it was read.
        """
        if source.is_document and not source.content_hash:
            return Verdict.UNSURE
        verdicts = [*map(self._unchanged_file_verdict, source.read_from), *map(_entry_verdict, source.bib_entries)]
        if not source.is_document:
            verdicts += [_draft_file_verdict(file.key) for file in source.read_from]
        return max(verdicts, default=Verdict.PUBLIC)

    def _digest_verdict(self, name: str) -> Verdict:
        named = Digests(self._home).sources_of(name)
        return Verdict.UNSURE if named is None else self.sources(named).verdict

    def _paper_verdict(self, doc_id: str) -> Verdict:
        """The verdict on a paper that a literature note was made from, which may have left the library."""
        if self._is_private([doc_id]):
            return Verdict.PRIVATE
        return max(map(self.document, self._noted_papers.get(doc_id, [])), default=Verdict.PUBLIC)

    @cached_property
    def _noted_papers(self) -> dict[str, list[Document]]:
        return on_current_snapshot(self._home, _papers_with_notes) if current_folder(self._home) else {}

    def _unchanged_file_verdict(self, file: Pair) -> Verdict:
        return self._file_verdict(file, (), None)

    def _file_verdict(self, file: Pair, stamps: Collection[str], sketch: str | None) -> Verdict:
        """The verdict on a file that a document was read from.

        With a `sketch`, an edited note is public if it is still the same note. An empty sketch means that the old text
        is not known, and None that no edit passes.
        """
        path = file.key
        try:
            status = os.lstat(path)
            if self._in_private_folder(path, is_link=stat.S_ISLNK(status.st_mode)):
                return Verdict.PRIVATE
            if stat.S_ISLNK(status.st_mode):
                status = os.stat(path)
            if stamp_of(status) in stamps:
                return Verdict.PUBLIC
            self.changed.add(path)
            if not (stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK)):
                return Verdict.UNSURE
            return _changed_file_verdict(file, sketch) if file.value else Verdict.PUBLIC
        except (OSError, UnreadableError):
            return Verdict.PRIVATE if in_private_folder(path, self._private_dirs) else Verdict.UNSURE

    def _in_private_folder(self, path: str, *, is_link: bool) -> bool:
        folder, _, name = path.rpartition("/")
        resolved = os.path.realpath(path) if is_link else f"{self._real_folder(folder)}/{name}"
        return in_private_folder(path, self._private_dirs, resolved)

    def _is_private(self, keys: Collection[str]) -> bool:
        return not (self._remembered.isdisjoint(keys) and self._requested.isdisjoint(keys))

    def _is_requested(self, document: Document) -> bool:
        """Whether a waiting `add --private` names it, by any path to its file or any spelling of its identifier."""
        if not self._requested:
            return False
        # A note about a paper often carries its identifier.
        identifiers = (document.doi, document.arxiv_id) if document.kind == "paper" else ()
        return any(normal_form(name) in self._requested for name in (*document.files, *identifiers) if name)

    def _documents_holding(self, sources: list[Source]) -> dict[str, list[Document]]:
        """The documents that have these sources' ids or contents now, by each such id and content."""
        holders: dict[str, list[Document]] = defaultdict(list)
        if sources and current_folder(self._home):
            doc_ids = [source.doc_id for source in sources]
            content_hashes = [source.content_hash for source in sources]
            tables = on_current_snapshot(self._home, _open_tables)
            for document in tables.documents(_HAS_ID_OR_CONTENT, [doc_ids, content_hashes]):
                for key in filter(None, (document.doc_id, *document.former_ids, document.content_hash)):
                    holders[key].append(document)
        return holders


@lru_cache(maxsize=1)
def _papers_with_notes(snapshot_folder: Path) -> dict[str, list[Document]]:
    """The papers that the snapshot's literature notes were made from, by their present and former ids."""
    papers: dict[str, list[Document]] = defaultdict(list)
    tables = _open_tables(snapshot_folder)
    for paper in tables.documents(_HAS_A_NOTE, [[PAPER_KEY, NAMED_KEY]]):
        for doc_id in (paper.doc_id, *paper.former_ids):
            papers[doc_id].append(paper)
    return papers


def _changed_file_verdict(file: Pair, sketch: str | None) -> Verdict:
    if not file.key.lower().endswith(MARKDOWN_SUFFIXES):
        return Verdict.PUBLIC if current_sha256(file.key) == file.value else Verdict.UNSURE
    now = read_current_note(file.key)
    if now.mark.marked:
        return Verdict.PRIVATE
    if now.sha256 == file.value:
        return Verdict.PUBLIC
    is_same_note = sketch is not None and (not sketch or containment(sketch, now.mark.sketch) >= SAME_NOTE)
    return Verdict.PUBLIC if is_same_note else Verdict.UNSURE


def _entry_verdict(entry: BibEntry) -> Verdict:
    with suppress(OSError, UnreadableError):
        if entry_is_unchanged(entry):
            return Verdict.PUBLIC
    return Verdict.UNSURE


def _draft_file_verdict(path: str) -> Verdict:
    try:
        is_marked = path.lower().endswith(_DRAFT_SUFFIXES) and read_current_note(path).mark.marked
    except (OSError, UnreadableError):
        return Verdict.UNSURE
    return Verdict.PRIVATE if is_marked else Verdict.PUBLIC


def _still_holds(document: Document, source: Source) -> bool:
    """Whether a document that has the source's id or content still holds the text that was read.

    If so, the verdict on the document stands for the source.
    """
    if document.kind == "paper" or not source.content_hash:
        return True
    if now := _edited_note(document):
        return containment(source.sketch, now.mark.sketch) >= _SAME_BEFORE_A_SYNC
    return document.content_hash == source.content_hash or containment(source.sketch, document.sketch) >= SAME_NOTE


def _edited_note(document: Document) -> CurrentNote | None:
    """A document's note as it is now, if it was edited after it was indexed.

    An unreadable note gives None, and is withheld by its verdict.
    """
    for file in document.read_from:
        if file.value and file.key.lower().endswith(MARKDOWN_SUFFIXES):
            with suppress(OSError, UnreadableError):
                if stamp_of(os.stat(file.key)) not in document.stamps:
                    now = read_current_note(file.key)
                    return now if now.sha256 != file.value else None
    return None
