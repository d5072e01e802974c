"""Which embedder and which chunks the next snapshot serves. What works is never swapped for what is unfinished."""

from jarvis_core.encoders.cache import Encoder
from jarvis_core.snapshot.tables import literal
from jarvis_pipeline.chunk.chunks import missing_chunks
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PLACES, PreviousSnapshot
from jarvis_pipeline.store.tables.annotations import ANNOTATIONS
from jarvis_pipeline.store.tables.chunks import CHUNKS

_NO_PLACES = """
SELECT '' AS doc_id, '' AS content_key, '' AS body_key, '' AS annotations_key, '' AS fingerprint, false AS is_plain,
    0 AS first_row, 0 AS row_count, false AS has_vectors LIMIT 0
"""

# A document whose text is unchanged keeps its old chunks until the new ones have their vectors.
_CHOSEN = f"""
CREATE OR REPLACE TABLE chosen AS
WITH sets AS (
    SELECT key, any_value(len(vector_keys))::INT AS size
    FROM (SELECT key, vector_keys FROM chunks UNION ALL SELECT key, vector_keys FROM annotations) GROUP BY key
), judged AS (
    SELECT p.*, old.body_key AS old_body, old.annotations_key AS old_annotations, old.is_plain AS was_plain,
        coalesce(
            old.content_key = p.content_key AND old.body_key <> p.body_key AND old.body_key IN (SELECT key FROM sets)
            AND (p.body_key NOT IN (SELECT key FROM sets) OR ($can_embed AND old.has_vectors AND (
                NOT $serves_target OR p.doc_id IN (SELECT doc_id FROM missing) OR (p.pending > 0 AND NOT old.is_plain)
            ))), false
        ) AS keep
    FROM plan p LEFT JOIN old USING (doc_id)
), picked AS (
    SELECT doc_id, content_key, pending, unconverted, keep AS outdated, if(keep, was_plain, pending > 0) AS is_plain,
        if(keep, old_body, body_key) AS body_key,
        if(annotations_key NOT IN (SELECT key FROM sets) AND annotations_key NOT NULL, old_annotations, annotations_key)
            AS annotations_key
    FROM judged
)
SELECT picked.* REPLACE (body.key AS body_key, marks.key AS annotations_key),
    coalesce(body.size, 0) + coalesce(marks.size, 0) AS row_count,
    md5(to_json([
        '{CHUNKS.version}.{ANNOTATIONS.version}', body.key, marks.key, d.title, d.citation_key,
        d.names::VARCHAR, d.authors::VARCHAR, d.identifiers::VARCHAR
    ])) AS fingerprint
FROM picked JOIN documents d USING (doc_id)
    LEFT JOIN sets body ON body.key = picked.body_key LEFT JOIN sets marks ON marks.key = picked.annotations_key
"""


def serving_encoder(plan: Plan, old: Encoder | None) -> Encoder | None:
    """The embedder that the next snapshot uses: the old one, until the configured one has a vector for every chunk."""
    if old is None or plan.encoder is None:
        return plan.encoder or old
    complete = not plan.count_missing_vectors() and not missing_chunks(plan)
    return plan.encoder if complete or old.id == plan.encoder.id or not old.is_cached() else old


def choose_chunks(plan: Plan, previous: PreviousSnapshot | None, encoder: Encoder | None) -> None:
    """Make the plan's tables `old`, with each document's rows in the previous snapshot, and `chosen`."""
    places = _NO_PLACES
    if previous:
        places = f"FROM read_parquet({literal(previous.folder / PLACES)}, hive_partitioning = false)"
    plan.find_missing_vectors()
    plan.db.execute(f"CREATE OR REPLACE TABLE old AS {places}")
    plan.db.execute(_CHOSEN, {"serves_target": encoder == plan.encoder, "can_embed": plan.can_embed})


def would_drop_a_document(plan: Plan) -> bool:
    """Whether a document that can be searched now has changed, and has not been chunked since."""
    return bool(plan.count("FROM chosen JOIN old USING (doc_id) WHERE chosen.body_key IS NULL AND old.row_count > 0"))
