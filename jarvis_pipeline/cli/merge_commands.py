"""`merge`, `unmerge`, `not-duplicates` and `attach`."""

from typing import Annotated

import typer

from jarvis_core.home.paths import absolute
from jarvis_core.model.merges import attach_request, merge_request, not_duplicates_request, unmerge_request
from jarvis_core.model.requests import target_to_add
from jarvis_core.process.commands import Doc, say
from jarvis_pipeline.cli.request_commands import apply_now, document_named

Papers = Annotated[list[str], typer.Argument(metavar="DOC DOC", help="Two or more papers.")]
Undo = Annotated[bool, typer.Option("--undo", help="List them again.")]


def merge(docs: Papers) -> None:
    """Make papers one document. The first keeps its id, key and record, and the others' ids and keys still find it."""
    request = merge_request([document_named(doc).doc_id for doc in docs])
    apply_now([request])
    say(f"To undo it, run `jarvis unmerge {request.target}`.")


def unmerge(doc: Doc) -> None:
    """Part a merged document into the papers that it was. Given the old id of one of them, take only that one out."""
    document = document_named(doc)
    is_one_part = any(part.key == doc.strip() for part in document.merged)
    apply_now([unmerge_request(doc.strip() if is_one_part else document.doc_id)])


def not_duplicates(docs: Papers, undo: Undo = False) -> None:
    """Say that papers are different works, so that `jarvis duplicates` no longer lists them."""
    apply_now([not_duplicates_request([document_named(doc).doc_id for doc in docs], undo=undo)])


def attach(
    doc: Doc,
    pdf: Annotated[str, typer.Argument(metavar="PDF", help="It stays where it is.")],
    private: Annotated[bool, typer.Option("--private", help="Keep the paper from cloud models.")] = False,
) -> None:
    """Give a record its PDF, whatever the PDF's text says. `unmerge` undoes it."""
    path = str(absolute(target_to_add(pdf)))
    apply_now([attach_request(document_named(doc).doc_id, path, private=private)])
