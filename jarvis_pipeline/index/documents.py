"""Writing a snapshot's `documents` table: the catalog, with each document's rows and state."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from jarvis_core.snapshot.columns import DOCUMENT_COLUMNS, DOCUMENT_FIELDS
from jarvis_core.snapshot.manifest import DELTA_TABLES
from jarvis_core.snapshot.stored_records import write_records
from jarvis_core.snapshot.tables import literal
from jarvis_pipeline.index.rows import NO_LOG, Rows
from jarvis_pipeline.store.arrow import to_table
from jarvis_pipeline.store.catalog import SkippedPath
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PLACES

_WORKED_OUT = ("state", "error", "waiting", "retracted")
_COPIED = [f'd."{column.name}"' for column in DOCUMENT_FIELDS if column.name not in _WORKED_OUT]
# `record` repeats the row as JSON: a search fetches that one column several times faster than thirty.
_DOCUMENTS = f"""
CREATE TABLE delta.documents AS
WITH progress AS (
    SELECT {", ".join(_COPIED)}, first_row, row_count,
        d.retracted OR doc_id IN (FROM retractions) AS retracted,
        coalesce(d.error, if(row_count = 0 AND pending = 0 AND body_key NOT NULL, 'it has no text.', NULL)) AS error,
        CASE WHEN pending > 0 THEN 'conversion' WHEN pending = 0 AND body_key IS NULL THEN 'chunking'
            WHEN lacking > 0 OR outdated THEN 'embedding' END AS waiting
    FROM documents d LEFT JOIN chosen USING (doc_id) LEFT JOIN placed USING (doc_id)
), with_state AS (
    SELECT *, CASE WHEN error NOT NULL THEN 'failed' WHEN waiting NOT NULL THEN 'keyword' ELSE 'complete' END AS state
    FROM progress
)
SELECT *, to_json(struct_pack({DOCUMENT_COLUMNS}))::VARCHAR AS record FROM with_state
"""
_RECORDS = "SELECT first_row, record FROM delta.documents WHERE first_row NOT NULL ORDER BY first_row"
_PLACES = """
SELECT doc_id, content_key, body_key, annotations_key, fingerprint, is_plain, coalesce(first_row, -1) AS first_row,
    row_count, coalesce(embedded > 0, false) AS has_vectors
FROM chosen LEFT JOIN placed USING (doc_id)
"""


def write_documents(plan: Plan, rows: Rows, skipped: list[SkippedPath], retracted_ids: list[str], folder: Path) -> int:
    """Write the tables `documents` and `skipped`, the places and the records. Returns how many documents failed."""
    first_rows = np.fromiter(rows.first_rows.values(), np.int32)
    live = rows.array[rows.array["document"] >= 0]

    def count_by_document(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(live["document"][mask], minlength=len(rows.array))[first_rows]

    embedded = count_by_document(live["slot"] >= 0)
    embeddable = count_by_document(live["vector_key"] != 0)
    ids = pa.array(rows.first_rows, pa.string())
    plan.db.register(
        "placed",
        pa.table({"doc_id": ids, "first_row": first_rows, "embedded": embedded, "lacking": embeddable - embedded}),
    )
    plan.db.register("skipped", to_table(SkippedPath, skipped))
    plan.db.register("retractions", pa.table({"doc_id": pa.array(retracted_ids, pa.string())}))
    plan.db.execute(f"""
        ATTACH {literal(folder / DELTA_TABLES)} AS delta ({NO_LOG});
        {_DOCUMENTS}; CREATE TABLE delta.skipped AS FROM skipped;
        COPY ({_PLACES}) TO {literal(folder / PLACES)} (FORMAT parquet)
    """)
    write_records(folder, plan.rows(_RECORDS))
    failed = plan.count("FROM delta.documents WHERE state = 'failed'")
    plan.db.execute("CHECKPOINT delta; DETACH delta")
    return failed
