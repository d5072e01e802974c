"""Putting the works before the privacy decision."""

import os
from collections import Counter

from jarvis_core.digests import Digests
from jarvis_core.documents import DIGEST_MARK
from jarvis_core.home import Home
from jarvis_core.lists import distinct
from jarvis_core.privacy.memory import Flag, latest_flag
from jarvis_core.privacy.subjects import Sources, Subject
from jarvis_pipeline.catalog.holdings import Holding, is_marked
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.fetch.survey import Survey


def subjects_of(home: Home, survey: Survey, works: list[Work]) -> list[Subject]:
    present = {work.doc_id for work in works}
    missing = {path for work in works for holding in work.holdings for path in holding.missing_files}
    # Many attachments are called `fulltext.pdf`, and such a name points to no file in particular.
    telling_names = {name for name, uses in Counter(map(os.path.basename, missing)).items() if uses == 1}
    subjects = []
    for work in works:
        holdings = work.holdings
        absorbed = [doc_id for doc_id in work.former_ids if doc_id not in present]
        flags = [*map(survey.flags.get, (*absorbed, work.doc_id)), *map(_flag_of_addition, holdings)]
        paths = [path for holding in holdings for path in (holding.readable_path, *holding.bibliographies) if path]
        subject = Subject(
            doc_id=work.doc_id,
            inherits_from=distinct(absorbed + work.split_from),
            contents=distinct(key for holding in holdings for key in holding.contents),
            paths=distinct(paths),
            marks=distinct(mark for holding in holdings for mark in holding.marks),
            flag=latest_flag(flags),
            note=next((one.reading.note for one in holdings if one.reading and one.readable_path), None),
            known_as=[name for holding in holdings for name in _names_of_paper(holding)],
            draws_on=_named_in_digest(home, holdings[0]) + _names_of_lost_file(work, telling_names),
        )
        subjects.append(subject)
    return subjects


def sources_of(survey: Survey) -> Sources:
    entries: dict[tuple[str, str], bool] = {}
    for imported in survey.imports:
        for reference in [] if imported.problem else imported.references:
            entry = (imported.source.path, reference.entry)
            entries[entry] = entries.get(entry, False) or is_marked(reference)
    unreadable = {imported.source.path for imported in survey.imports if imported.problem}
    return Sources(
        private_dirs=survey.settings.chat.private_vault_dirs,
        dirs_are_set=survey.private_dirs_are_set,
        entries=entries,
        unreadable=unreadable | {file.path for file in survey.scan.files.values() if file.offline},
    )


def _flag_of_addition(holding: Holding) -> Flag | None:
    return Flag(True, holding.addition.private_at) if holding.addition and holding.addition.private_at else None


def _named_in_digest(home: Home, holding: Holding) -> list[str]:
    properties = holding.reading.properties if holding.reading else []
    if DIGEST_MARK not in properties:
        return []
    name = next((pair.value for pair in properties if pair.key == "digest"), "")
    named = Digests(home).sources_of(name) or []
    return [key for source in named for key in (source.doc_id, source.content_hash) if key]


def _names_of_paper(holding: Holding) -> list[str]:
    return [os.path.basename(holding.file.path), *holding.identifiers] if holding.file and not holding.is_note else []


def _names_of_lost_file(work: Work, telling_names: set[str]) -> list[str]:
    """An entry whose PDF is not where it says is private if a private paper has that file name or its identifier."""
    if any(holding.file for holding in work.holdings):
        return []
    stranded = [holding for holding in work.holdings if holding.missing_files]
    names = {os.path.basename(path) for holding in stranded for path in holding.missing_files} & telling_names
    return [*sorted(names), *(identifier for holding in stranded for identifier in holding.identifiers)]
