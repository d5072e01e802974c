"""Changing the tags or the read status of one document or many."""

from dataclasses import replace

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct
from jarvis_core.model.labels import Labels, LabelStore, checked_status, checked_tags
from jarvis_core.model.requests import Request
from jarvis_core.privacy.marks import is_private_label
from jarvis_core.text.strings import counted
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import find_entries
from jarvis_pipeline.store.records import CatalogEntry


def label(stage: StageContext, request: Request) -> Outcome:
    added = checked_tags(request.fields.get("add", []))
    removed = checked_tags(request.fields.get("remove", []))
    status = next(map(checked_status, request.fields.get("status", [])), None)
    if request.origin != "person" and any(map(is_private_label, removed)):
        raise JarvisError("Only you can make a document public.")
    wanted = request.fields.get("documents") or [request.target]
    found = find_entries(stage, wanted)
    if not found:
        raise JarvisError(f"There is no document {request.target} in the library.")
    entries = list({entry.doc_id: entry for entry in found.values()}.values())

    store = LabelStore(stage.home)
    stored = store.load()
    for entry in entries:
        for doc_id in (entry.doc_id, *entry.former_ids):
            stored[doc_id] = _without_tags(stored.get(doc_id, Labels()), removed)
        own = _with_tags(stored[entry.doc_id], added)
        stored[entry.doc_id] = replace(own, status=status, status_at=request.made) if status else own
    store.save(stored)

    sentences = _summary(entries, added, removed, status)
    if gone := len(wanted) - len(found):
        sentences.append(f"Passed over {counted(gone, 'document')} that the library no longer has.")
    return Outcome(" ".join(sentences))


def _with_tags(labels: Labels, added: list[str]) -> Labels:
    still_removed = [tag for tag in labels.removed_tags if tag not in added]
    return replace(labels, tags=distinct(labels.tags + added), removed_tags=still_removed)


def _without_tags(labels: Labels, removed: list[str]) -> Labels:
    marks = [tag for tag in labels.tags if tag in removed and is_private_label(tag)]
    kept = [tag for tag in labels.tags if tag not in removed]
    return replace(labels, tags=kept, removed_tags=distinct(labels.removed_tags + marks))


def _summary(entries: list[CatalogEntry], added: list[str], removed: list[str], status: str | None) -> list[str]:
    sentences = []
    if added:
        sentences.append(f"Tagged {_named(entries)} with {_listed(added)}.")
    if any(map(is_private_label, added)):
        sentences.append("That tag keeps a document from cloud models.")
    for tag in removed:
        from_source = [entry for entry in entries if tag in entry.tags and tag not in entry.own_tags]
        others = [entry for entry in entries if tag not in entry.tags or tag in entry.own_tags]
        if others:
            sentences.append(f"`{tag}` is now off {_named(others)}.")
        if from_source:
            origin = "a note or a reference manager, and can be removed only there"
            sentences.append(f"`{tag}` stays on {_named(from_source)}: it comes from {origin}.")
    if status:
        sentences.append(f"Marked {_named(entries)} as {status}.")
    return sentences


def _named(entries: list[CatalogEntry]) -> str:
    return f"“{entries[0].title}”" if len(entries) == 1 else counted(len(entries), "document")


def _listed(tags: list[str]) -> str:
    return ", ".join(f"`{tag}`" for tag in tags)
