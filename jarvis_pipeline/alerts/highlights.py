"""The highlights that have found no place in the version of their paper that is indexed."""

from collections import defaultdict

from jarvis_core.model.alerts import HIGHLIGHT_CHANGED
from jarvis_core.model.documents import Chunk, Role
from jarvis_core.text.passages import find_rewording
from jarvis_pipeline.alerts.news import News
from jarvis_pipeline.catalog.version_text import VersionText
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.records import CatalogEntry
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.readings import READINGS

_LONGEST_QUOTE = 400
_AFFECTED = """
    SELECT doc_id, plan.annotations_key FROM documents JOIN plan USING (doc_id)
    WHERE plan.annotations_key IN (SELECT key FROM annotations) AND len(page_keys) > 0 AND (len(earlier_files) > 0
        OR len(list_filter(outside_annotations, lambda mark: mark.mark_id NOT NULL AND mark.page IS NULL)) > 0)
    ORDER BY doc_id
"""


def affected_documents(plan: Plan) -> dict[str, str]:
    """The key in `annotations` of each document that may have such highlights, by its `doc_id`."""
    return dict(plan.rows(_AFFECTED))


def changed_highlights(stage: StageContext, plan: Plan, known: dict[str, News]) -> dict[str, list[News]]:
    """The news by `doc_id`. `known` has by subject what was worked out before, since comparing texts is slow."""
    keys = affected_documents(plan)
    chunk_sets = stage.batches(ANNOTATIONS).get(set(keys.values()))
    found: dict[str, list[News]] = defaultdict(list)
    for doc_id, entry in plan.entries(list(keys)).items():
        unplaced = {
            key_of(entry.content_hash, chunk.quote or chunk.comment): chunk
            for chunk in chunk_sets[keys[doc_id]].chunks
            if _is_unplaced(chunk, entry)
        }
        readings = stage.batches(READINGS).get([entry.reading_key] if unplaced.keys() - known.keys() else [])
        texts = readings[entry.reading_key].texts if readings else []
        found[doc_id] = [known.get(subject) or _news(subject, chunk, texts) for subject, chunk in unplaced.items()]
    return found


def _is_unplaced(chunk: Chunk, entry: CatalogEntry) -> bool:
    has_no_page = chunk.mark_id is not None and chunk.page is None
    return chunk.role == Role.HIGHLIGHT and (has_no_page or chunk.file in entry.earlier_files)


def _news(subject: str, chunk: Chunk, texts: list[str]) -> News:
    page = None
    if not chunk.quote:
        mark = f"Your comment {_quoted(chunk.comment)}" if chunk.comment else "A mark without words"
        message = f"{mark} is kept, but its place was not found in the new version."
    elif VersionText(texts).has(chunk.quote):
        message = f"You highlighted {_quoted(chunk.quote)}. The text around it changed, so its place is in doubt."
    elif rewording := find_rewording(chunk.quote, texts):
        page = rewording.page
        now = _quoted(rewording.text)
        message = f"A passage that you highlighted has changed: {_quoted(chunk.quote)} PDF page {page} now reads: {now}"
    else:
        message = f"A passage that you highlighted is gone from the new version, or changed: {_quoted(chunk.quote)}"
    return News(kind=HIGHLIGHT_CHANGED, subject=subject, message=message, page=page)


def _quoted(text: str) -> str:
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rstrip() + '…'}”"
