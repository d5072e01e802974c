"""Reading a bibliography file into documents, and writing documents out again, without a sync."""

from jarvis_core.lists import distinct
from jarvis_core.model.bibliography_formats import format_of_bibliography
from jarvis_core.model.documents import Document, Pair
from jarvis_core.model.identifiers import unversioned
from jarvis_core.model.sources import Source
from jarvis_pipeline.catalog.metadata import merge_metadata
from jarvis_pipeline.fetch.bibliographies.imports import read_source
from jarvis_query.exports.entries import exported_entry
from jarvis_query.exports.formats import bibliography

_MERGED = ("authors", "year", "abstract", "doi", "arxiv_id", "bibliography", "people", "editors", "latex")
_COMPARED = "citation_key title people editors authors year type doi pmid venue volume issue page_range tags properties"


def references_in(path):
    return read_source(Source(format_of_bibliography(path.name).name, str(path)))[0]


def documents_in(path):
    """Each entry as the catalog merges it."""
    documents = []
    for reference in references_in(path):
        merged = merge_metadata([reference.metadata], {}, {})
        document = Document(
            doc_id="0" * 12,
            kind="paper",
            visibility="public",
            source=reference.source,
            title=merged.title,
            origins=merged.origins,
            citation_key=reference.citation_key,
            tags=distinct(reference.tags),
            properties=[Pair("collection", name) for name in reference.collections],
            files=reference.attachments,
            **{name: getattr(merged.metadata, name) for name in _MERGED},
            **merged.publication_fields,
        )
        documents.append(document)
    return documents


def export(documents, path):
    entries = [exported_entry(document, with_files=True) for document in documents]
    path.write_text(bibliography(entries, format_of_bibliography(path.name)))
    return path


def record_of(document):
    """What a round trip must keep."""
    return {name: getattr(document, name) for name in _COMPARED.split()} | {
        "arxiv_id": unversioned(document.arxiv_id or "")
    }
