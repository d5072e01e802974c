"""The requests that make papers one document, part them again, or say that they are different works."""

from jarvis_core.errors import UsageError
from jarvis_core.lists import distinct
from jarvis_core.model.requests import Request, privacy_field

MERGE = "merge"
UNMERGE = "unmerge"
NOT_DUPLICATES = "not-duplicates"
ATTACH = "attach"


def merge_request(doc_ids: list[str]) -> Request:
    """The first paper keeps its id, citation key and record."""
    kept, *others = _two_or_more(doc_ids)
    return Request(action=MERGE, target=kept, origin="person", fields={"others": others})


def unmerge_request(doc_id: str) -> Request:
    """The id of a merged document parts all of it, and the old id of one of its parts takes only that out."""
    return Request(action=UNMERGE, target=doc_id, origin="person")


def not_duplicates_request(doc_ids: list[str], *, undo: bool = False) -> Request:
    first, *others = _two_or_more(doc_ids)
    fields = {"others": others, "undo": ["yes"] if undo else []}
    return Request(action=NOT_DUPLICATES, target=first, origin="person", fields=fields)


def attach_request(doc_id: str, path: str, *, private: bool = False) -> Request:
    fields = {"file": [path]} | privacy_field(private or None)
    return Request(action=ATTACH, target=doc_id, origin="person", fields=fields)


def _two_or_more(doc_ids: list[str]) -> list[str]:
    different = distinct(doc_ids)
    if len(different) < 2:
        raise UsageError("That is one document. Name two or more different papers.")
    return different
