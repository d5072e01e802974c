"""Describing the works and their marks in the form that `jarvis_core.privacy.decide` takes."""

import os
from collections import Counter

from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.model.digests import Digests
from jarvis_core.model.documents import DIGEST_MARK
from jarvis_core.model.labels import Labels, labels_of
from jarvis_core.model.literature_notes import papers_behind
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.privacy.store import Flag, Mark, latest_flag
from jarvis_core.privacy.subjects import MarkSources, Subject
from jarvis_pipeline.catalog.inputs import CatalogInputs
from jarvis_pipeline.catalog.source_items import SourceItem, is_marked
from jarvis_pipeline.catalog.works import Work


def subjects_of(
    home: Home, inputs: CatalogInputs, stored_labels: dict[str, Labels], works: list[Work]
) -> list[Subject]:
    present = {work.doc_id for work in works}
    missing = {path for work in works for item in work.items for path in item.missing_files}
    # Many attachments are called `fulltext.pdf`, and such a name points to no file in particular.
    unique_names = {name for name, uses in Counter(map(os.path.basename, missing)).items() if uses == 1}
    heirs = {doc_id: work.doc_id for work in works for doc_id in work.former_ids}
    subjects = []
    for work in works:
        items = work.items
        absorbed = [doc_id for doc_id in work.former_ids if doc_id not in present]
        flags = [inputs.flags.get(doc_id) for doc_id in (*absorbed, work.doc_id)]
        flags += [_flag_of_addition(item) for item in items]
        paths = [path for item in items for path in (item.readable_path, *item.bibliographies) if path]
        flag = latest_flag(flags)
        labels = labels_of(stored_labels, (*absorbed, work.doc_id))
        tag_marks = [Mark(kind="tag", entry=tag) for tag in labels.tags if is_private_label(tag)]
        draws_on = _named_in_digest(home, items[0]) + _names_of_lost_file(work, unique_names)
        draws_on += _papers_of_literature_note(items[0], heirs)
        subject = Subject(
            doc_id=work.doc_id,
            inherits_from=distinct(absorbed + work.split_from),
            contents=distinct(key for item in items for key in item.contents),
            paths=distinct(paths),
            marks=distinct(mark for item in items for mark in item.marks) + tag_marks,
            flag=flag,
            removed_tags=labels.removed_tags,
            note=next((item.reading.note for item in items if item.reading and item.readable_path), None),
            known_as=[name for item in items for name in _names_of_paper(item)],
            draws_on=draws_on + _supplemented_paper(work, flag, present),
            merged_with=[doc_id for doc_id in work.group if doc_id != work.doc_id],
        )
        subjects.append(subject)
    return subjects


def sources_of(inputs: CatalogInputs) -> MarkSources:
    entries: dict[tuple[str, str], bool] = {}
    for imported in inputs.imports:
        if imported.problem:
            continue
        for reference in imported.references:
            entry = (imported.source.path, reference.entry)
            entries[entry] = entries.get(entry, False) or is_marked(reference)
    unreadable = {imported.source.path for imported in inputs.imports if imported.problem}
    return MarkSources(
        private_dirs=inputs.settings.chat.private_vault_dirs,
        dirs_are_set=inputs.private_dirs_are_set,
        entries=entries,
        unreadable=unreadable | {file.path for file in inputs.scan.files.values() if file.offline},
    )


def _flag_of_addition(item: SourceItem) -> Flag | None:
    return Flag(True, item.addition.private_at) if item.addition and item.addition.private_at else None


def _named_in_digest(home: Home, item: SourceItem) -> list[str]:
    """The ids and content hashes of the documents that a digest names. Any other item names none."""
    properties = item.reading.properties if item.reading else []
    if DIGEST_MARK not in properties:
        return []
    name = next((pair.value for pair in properties if pair.key == "digest"), "")
    named = Digests(home).sources_of(name) or []
    return [key for source in named for key in (source.doc_id, source.content_hash) if key]


def _papers_of_literature_note(item: SourceItem, heirs: dict[str, str]) -> list[str]:
    """The ids of the papers that a literature note was made from, as it gives them and as they are now."""
    doc_ids = papers_behind(item.reading.properties) if item.reading else []
    return doc_ids + [heirs[doc_id] for doc_id in doc_ids if doc_id in heirs]


def _supplemented_paper(work: Work, flag: Flag | None, present: set[str]) -> list[str]:
    """A supplement is private if its paper is. Once the paper has gone, `--no-private` can release it."""
    is_released = flag is not None and not flag.private and work.supplement_to not in present
    return [work.supplement_to] if work.supplement_to and not is_released else []


def _names_of_paper(item: SourceItem) -> list[str]:
    return [os.path.basename(item.file.path), *item.identifiers] if item.file and not item.is_note else []


def _names_of_lost_file(work: Work, unique_names: set[str]) -> list[str]:
    """An entry whose PDF is not where it says is private if a private paper has that file name or its identifier."""
    if work.has_file:
        return []
    with_missing_files = [item for item in work.items if item.missing_files]
    names = {os.path.basename(path) for item in with_missing_files for path in item.missing_files} & unique_names
    return [*sorted(names), *(identifier for item in with_missing_files for identifier in item.identifiers)]
