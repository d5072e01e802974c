"""What each document needs, and what of that is missing: anti-joins of the catalog with the batches."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from jarvis_core.encoders.cache import Encoder
from jarvis_core.snapshot.manifest import chunker_id
from jarvis_core.snapshot.tables import connect
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.arrow import from_table
from jarvis_pipeline.store.batches import CONVERTER_VERSION
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.encoders import load_encoder_state, target_encoder
from jarvis_pipeline.store.records import CatalogEntry

OPENING_CHUNKS = 2
_FEW_VECTORS = 100

# A PDF is chunked from plain text until its last page is converted. `body_key` names its chunks at this moment.
_PLAN = f"""
CREATE TABLE pages AS
    SELECT doc_id, file, page, key, done.key IS NULL AS pending, done.error
    FROM (SELECT doc_id, file, unnest(page_keys) AS key, generate_subscripts(page_keys, 1) AS page FROM documents)
    LEFT JOIN (SELECT key, min(error) AS error FROM conversions GROUP BY key) done USING (key)
    WHERE key <> 0;
CREATE TABLE plan AS
    SELECT doc_id, content_key, annotations_key, kind = 'note' OR len(page_keys) = 0 AS is_text,
        coalesce(pending, 0) AS pending, coalesce(unconverted, 0) AS unconverted,
        content_key || '.{CONVERTER_VERSION}-' || if(pending = 0, total - unconverted, 0) || '.' || $chunker AS body_key
    FROM documents LEFT JOIN (
        SELECT doc_id, count(*) AS total, count_if(pending)::INT AS pending, count(error) AS unconverted
        FROM pages GROUP BY doc_id
    ) USING (doc_id)
    WHERE content_key IS NOT NULL
"""

# Of plain text that conversion will replace, only the opening is worth a vector.
_MISSING = f"""
CREATE OR REPLACE TABLE missing AS
    SELECT * EXCLUDE (pending) FROM (
        SELECT doc_id, key AS set_key, unnest(vector_keys) AS key, generate_subscripts(vector_keys, 1) - 1 AS position,
            is_text OR position < {OPENING_CHUNKS} AS urgent, pending
        FROM plan JOIN chunks ON key = body_key
        UNION ALL
        SELECT doc_id, key, unnest(vector_keys), generate_subscripts(vector_keys, 1) - 1, true, 0
        FROM plan JOIN annotations ON key = annotations_key
    ) ANTI JOIN embeddings USING (key) WHERE key <> 0 AND (urgent OR pending = 0)
"""


@dataclass(frozen=True)
class MissingPage:
    doc_id: str
    page: int
    key: int


@dataclass(frozen=True)
class MissingChunks:
    doc_id: str
    key: str
    converted: bool
    again: bool
    """Whether the same text has other chunks, which serve meanwhile."""


@dataclass(frozen=True)
class MissingVector:
    key: int
    set_key: str
    position: int


class Plan:
    """The state of the work when it was made. Its tables stay open to the stages' own queries."""

    def __init__(self, stage: StageContext) -> None:
        self._stage = stage
        self._vector_files: list[Path] | None = None
        self.db = connect()
        Catalog(stage.home).relation(self.db).to_view("catalog")
        index, count = stage.shard
        share = f"('0x' || md5(doc_id)[:7])::INT % {count} = {index}" if stage.is_shard else "true"
        self.db.execute(f"CREATE VIEW documents AS FROM catalog WHERE {share}")
        stage.store.conversions.relation(self.db).to_view("conversions")
        # As tables, since many queries read these columns, and each would open every file again.
        for name in ("annotations", "chunks"):
            getattr(stage.store, name).relation(self.db).select("key, vector_keys, error").to_table(name)
        self.db.execute(_PLAN, {"chunker": chunker_id(stage.settings)})

    @classmethod
    def current(cls, stage: StageContext) -> "Plan":
        """The session's last plan if nothing that it was made from has changed, or else a new one."""
        models = (load_encoder_state(stage.home), target_encoder(stage.home, stage.settings))
        batches = [one.files() for one in (stage.store.conversions, stage.store.annotations, stage.store.chunks)]
        inputs = (stage.settings, stage.shard, models, batches, Catalog(stage.home).checksum())
        if stage.session.plan is None or stage.session.plan[0] != inputs:
            stage.session.plan = (inputs, cls(stage))
        plan: Plan = stage.session.plan[1]
        return plan

    @cached_property
    def encoder(self) -> Encoder | None:
        return target_encoder(self._stage.home, self._stage.settings)

    @cached_property
    def can_embed(self) -> bool:
        return self.encoder is not None and self.encoder.model not in load_encoder_state(self._stage.home).failures

    def vectors_come_first(self) -> bool:
        """Notes and opening chunks go before conversion, unless they are so few that a slice has time for both."""
        return self.can_embed and self.count_missing_vectors("urgent") > _FEW_VECTORS

    def rows(self, query: str, *parameters: Any) -> list[tuple[Any, ...]]:
        return self.db.execute(query, parameters).fetchall()

    def count(self, source: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM ({source})")[0][0])

    def entries(self, doc_ids: list[str]) -> dict[str, CatalogEntry]:
        if not doc_ids:
            return {}
        query = "FROM documents WHERE doc_id IN (SELECT unnest(?::VARCHAR[]))"
        return {
            entry.doc_id: entry
            for entry in from_table(CatalogEntry, self.db.sql(query, params=[doc_ids]).to_arrow_table())
        }

    def missing_pages(self) -> list[MissingPage]:
        """Short papers first, so that as many as possible are complete early."""
        query = """
            SELECT DISTINCT ON (key) doc_id, page, key FROM pages JOIN plan USING (doc_id)
            WHERE pages.pending AND file IS NOT NULL ORDER BY plan.pending, doc_id, page
        """
        return [MissingPage(*row) for row in self.rows(query)]

    def missing_annotations(self) -> list[str]:
        query = "SELECT doc_id FROM plan ANTI JOIN annotations ON key = annotations_key WHERE annotations_key NOT NULL"
        return [doc_id for (doc_id,) in self.rows(query)]

    @cached_property
    def missing_chunks(self) -> list[MissingChunks]:
        query = """
            SELECT DISTINCT ON (body_key) doc_id, body_key, pending = 0,
                content_key IN (SELECT split_part(key, '.', 1) FROM chunks) AS again
            FROM plan ANTI JOIN chunks ON key = body_key ORDER BY again, body_key
        """
        return [MissingChunks(*row) for row in self.rows(query)]

    def chunk_counts(self) -> list[tuple[str, int]]:
        """Source and number of chunks, for every document that is chunked and has no scanned page still to read."""
        return self.rows("""
            SELECT DISTINCT ON (doc_id) source, len(vector_keys) AS size
            FROM plan JOIN documents d USING (doc_id) JOIN chunks ON key = body_key
            WHERE size > 0 OR (pending = 0 AND d.error IS NULL)
        """)

    def find_vectors(self) -> "Plan":
        """Bring the table `missing` up to date."""
        batches = self._stage.store.embeddings(self.encoder)
        if (files := batches.files()) != self._vector_files:
            batches.relation(self.db).to_view("embeddings")
            self.db.execute(_MISSING)
            self._vector_files = files
        return self

    def count_missing_vectors(self, where: str = "true") -> int:
        return self.find_vectors().count(f"SELECT DISTINCT key FROM missing WHERE {where}")

    def missing_vectors(self, limit: int) -> list[MissingVector]:
        """Urgent ones first; among those, the documents that lack the fewest, such as a note just edited."""
        query = """
            SELECT DISTINCT ON (key) key, set_key, position
            FROM (SELECT *, count(*) OVER (PARTITION BY doc_id) AS lacking FROM missing)
            ORDER BY urgent DESC, lacking, doc_id, position LIMIT ?
        """
        return [MissingVector(*row) for row in self.find_vectors().rows(query, limit)]
