"""One catalog entry from a work's holdings, the user's edits and any look-up."""

from dataclasses import replace
from typing import Any

from jarvis_core.lists import distinct
from jarvis_core.model.documents import DIGEST_MARK, Pair
from jarvis_core.model.identifiers import arxiv_version, canonical_ids
from jarvis_core.privacy.decision import PrivacyReason
from jarvis_core.text.names import titles_agree
from jarvis_core.text.strings import counted, squash
from jarvis_pipeline.catalog.lookups import Lookup
from jarvis_pipeline.catalog.source_items import NO_TEXT_LAYER, SourceItem
from jarvis_pipeline.catalog.works import Work
from jarvis_pipeline.store.described import annotations_key, summary_annotations
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import CatalogEntry, Metadata
from jarvis_pipeline.store.tables.readings import READINGS, Reading

FIELDS = ("title", "authors", "year", "abstract", "doi", "arxiv_id")
_TRUST = {"user": 0, "zotero": 1, "bibtex": 1, "arxiv": 2, "biorxiv": 2, "crossref": 2}
_FROM_THE_FILE = 3


def entry_of(
    work: Work,
    edits: dict[str, list[str]],
    lookups: dict[str, Lookup],
    ruling: PrivacyReason | None,
    *,
    has_ocr: bool,
) -> CatalogEntry:
    items = sorted(work.items, key=_preference)
    main, reading = items[0], items[0].reading or Reading()
    references = [reference for item in items for reference in item.references]
    accounts = [_edited(edits), *(found for item in items for found in item.metadata)]
    content_hash = main.text_key or reading.key.partition(".")[0]
    accounts.append(Metadata(origin="file name", title=main.file_name if main.file else reading.title))
    values, origins = _merge(accounts)
    # Twice, because arXiv may name the journal's DOI, under which Crossref knows of a retraction.
    for _ in range(2 if lookups and not main.is_note else 0):
        values, origins = _merge(accounts := accounts + _looked_up(accounts, values, lookups))
    files = [item.file for item in items if item.file]
    properties = reading.properties + [Pair("collection", name) for one in references for name in one.collections]
    tags = distinct([*reading.tags, *(tag for reference in references for tag in reference.tags)])
    keys = [*edits.get("citation_key", []), *(one.citation_key for one in references if one.citation_key)]
    names = [values["title"], *reading.aliases, *[main.file_name] * bool(files), *keys, *tags]
    additions = [item.addition for item in items if item.addition]
    summary = next((one.summary for one in additions if one.summary), None)
    content = _content(main, items, summary, has_ocr=has_ocr)
    if ruling and ruling.warning:
        content["warning"] = " ".join(filter(None, (ruling.warning, content.get("warning"))))
    return CatalogEntry(
        doc_id=work.doc_id,
        kind="paper" if not main.is_note else "digest" if DIGEST_MARK in properties else "note",
        source=main.source,
        visibility="private" if ruling else "public",
        private_because=ruling.reason if ruling else None,
        holds="full text" if main.file else "abstract only" if values["abstract"] else "metadata only",
        date=reading.date,
        citation_key=keys[0] if keys else None,
        retracted=any(account.retracted for account in accounts),
        in_vault=bool(files and files[0].in_vault),
        files=distinct([*(file.path for file in files), *(url for item in items for url in item.urls)]),
        resolved_files=distinct(file.resolved for file in files),
        tags=tags,
        aliases=distinct([*reading.aliases, *(key for key in keys if key != keys[0])]),
        links=reading.links,
        properties=distinct(properties),
        bibliography=next((one.bibliography for one in sorted(accounts, key=_trust) if one.bibliography), []),
        origins=origins,
        names=distinct([*names, *(pair.value for pair in properties)]),
        identifiers=canonical_ids(values["doi"], values["arxiv_id"], *_other_identifiers(items, edits)),
        plain_title=squash(values["title"]),
        summary=summary,
        automatic=all(item.addition and item.addition.automatic for item in items),
        wants_figures=any(addition.figures for addition in additions),
        content_hash=content_hash,
        read_from=distinct(pair for item in items for pair in _read_from(item)),
        stamps=[item.file.stamp for item in items if item.file and item.readable_path],
        sketch=reading.note.sketch if reading.note else "",
        bib_entries=distinct(entry for item in items for entry in item.bib_entries),
        missing_files=distinct(path for item in items for path in item.missing_files),
        **values,
        **content,
    )


def _preference(item: SourceItem) -> tuple[Any, ...]:
    """The holding whose text stands for the work: a PDF before a page or an abstract, then the latest version."""
    version = max((arxiv_version(found.arxiv_id) for found in item.metadata), default=0)
    reading = item.reading or Reading()
    is_link = item.file is not None and item.file.path != item.file.resolved
    has_abstract = any(found.abstract for found in item.metadata)
    return (
        (item.file is None, not reading.page_keys, -version, item.readable_path is None),
        (not has_abstract, not reading.annotated, is_link, len(item.source), item.source),
    )


def _read_from(item: SourceItem) -> list[Pair]:
    indexed = item.reading.key.partition(".")[0] if item.reading else ""
    own = [Pair(item.file.path, indexed)] if item.file else []
    return own + [Pair(path, "") for path in item.bibliographies]


def _content(main: SourceItem, items: list[SourceItem], summary: str | None, *, has_ocr: bool) -> dict[str, Any]:
    """The fields that say what to index, and what is wrong."""
    if not (reading := main.reading):
        return {"error": main.error}
    page_keys = [key * (has_ocr or page not in reading.scanned) for page, key in enumerate(reading.page_keys, 1)]
    annotated = [
        Pair(one.file.path, one.reading.key) for one in items if one.file and one.reading and one.reading.annotated
    ]
    outside = [found for one in items for reference in one.references for found in reference.annotations]
    outside += summary_annotations(summary)
    error = main.error and f"{main.error} The text that it had before stays searchable."
    warnings = list(reading.warnings)
    if reading.scanned and not any(page_keys):
        error = error or NO_TEXT_LAYER
    elif 2 * len(reading.scanned) > len(page_keys) and not has_ocr:
        warnings.append(f"{counted(len(reading.scanned), 'page')} have no text layer. Install the `ocr` extra.")
    # A note's name is its title. A PDF's is not, and renaming one must re-embed nothing.
    own_title = reading.title or (main.file_name if main.is_note else "")
    return {
        "error": error,
        "warning": " ".join(warnings) or None,
        "reading_key": reading.key,
        "content_key": key_of(READINGS.version, reading.text_key, own_title, reading.header),
        "own_title": own_title,
        "header": reading.header,
        "file": main.readable_path,
        "page_count": len(page_keys) or None,
        "page_keys": page_keys,
        "annotated_files": annotated,
        "outside_annotations": outside,
        "annotations_key": annotations_key(annotated, outside, own_title),
    }


def _merge(accounts: list[Metadata]) -> tuple[dict[str, Any], list[Pair]]:
    values: dict[str, Any] = dict.fromkeys(FIELDS) | {"authors": [], "title": "Untitled"}
    origins = []
    ranked = sorted(accounts, key=_trust)
    for name in FIELDS:
        if account := next((account for account in ranked if getattr(account, name)), None):
            values[name] = getattr(account, name)
            origins.append(Pair(name, account.origin))
    return values, origins


def _looked_up(accounts: list[Metadata], values: dict[str, Any], lookups: dict[str, Lookup]) -> list[Metadata]:
    replies = (lookups.get(identifier) for identifier in canonical_ids(values["doi"], values["arxiv_id"]))
    found = (reply.metadata for reply in replies if reply and reply.metadata)
    agreeing = (one for one in found if any(titles_agree(one.title, account.title) for account in accounts))
    # arXiv answers with the latest version, which need not be the one that we hold.
    return [replace(one, arxiv_id=None) for one in agreeing]


def _other_identifiers(items: list[SourceItem], edits: dict[str, list[str]]) -> list[str]:
    """Those of its other versions, unless the user has said which are right."""
    corrected = "doi" in edits or "arxiv_id" in edits
    return [] if corrected else [identifier for item in items for identifier in item.identifiers]


def _edited(edits: dict[str, list[str]]) -> Metadata:
    single: dict[str, Any] = {
        name: edits[name][0] for name in ("title", "abstract", "doi", "arxiv_id") if name in edits
    }
    year = int(edits["year"][0]) if "year" in edits else None
    return Metadata(origin="user", authors=edits.get("authors", []), year=year, **single)


def _trust(account: Metadata) -> int:
    return _TRUST.get(account.origin, _FROM_THE_FILE)
