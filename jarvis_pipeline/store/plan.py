"""The catalog and the stored tables as SQL, from which each stage finds what is missing by an anti-join.

| Table or view | Has a row for each | Columns |
|---|---|---|
| `catalog` | Document, as the `documents` asset wrote it | The fields of `CatalogEntry` |
| `documents` | Document in this shard, with what a model wrote about it | The same |
| `pages` | Page of a PDF that is not blank | `doc_id, file, page, key, used_key, pending, outdated, error` |
| `plan` | Readable document | `doc_id, content_key, body_key, annotations_key, is_text, revision, pending`, … |
| The name of a stored table | Record in its batches | The record's fields, or the table's `loaded_columns` |
| `missing` | Chunk without a vector, after `find_missing_vectors` | `doc_id, set_key, key, position, urgent` |
"""

from collections.abc import Hashable
from dataclasses import fields
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from jarvis_core.encoders.cache import Encoder
from jarvis_core.snapshot.manifest import chunker_id
from jarvis_core.snapshot.tables import connect
from jarvis_pipeline.context import SHARDS, StageContext
from jarvis_pipeline.store.arrow import from_table, to_table
from jarvis_pipeline.store.catalog import Catalog
from jarvis_pipeline.store.described import with_description
from jarvis_pipeline.store.descriptions import Description, Descriptions
from jarvis_pipeline.store.encoders import model_failures, target_encoder
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.records import CatalogEntry
from jarvis_pipeline.store.table_summary import TableSummary
from jarvis_pipeline.store.tables.annotations import EXTRACTED_BY
from jarvis_pipeline.store.tables.conversions import CONVERSIONS, REVISION, REVISION_MASK
from jarvis_pipeline.store.tables.figures import FIGURES
from jarvis_pipeline.store.tables.registry import stored_tables
from jarvis_pipeline.store.tables.table import Table

OPENING_CHUNKS = 2
_FEW_VECTORS = 100

# A paper keeps to revision 1 while it has every page in that, and not yet every page in the present one.
_PAGES = f"""
CREATE OR REPLACE TABLE pages AS
WITH done AS (
    SELECT key, min(error) AS error FROM conversions GROUP BY key
), listed AS (
    SELECT doc_id, file, unnest(page_keys) AS page_key, generate_subscripts(page_keys, 1) AS page FROM documents
), found AS (
    SELECT listed.*, xor(page_key, {REVISION_MASK}) AS key, present.key IS NULL AS lacks_present,
        present.error AS present_error, earlier.error AS earlier_error,
        bool_and(earlier.key NOT NULL) OVER paper AND bool_or(present.key IS NULL) OVER paper AS is_earlier
    FROM listed LEFT JOIN done earlier ON earlier.key = page_key
        LEFT JOIN done present ON present.key = xor(page_key, {REVISION_MASK})
    WHERE page_key <> 0 WINDOW paper AS (PARTITION BY doc_id)
)
SELECT doc_id, file, page, key, if(is_earlier, page_key, key) AS used_key,
    lacks_present AND NOT is_earlier AS pending, lacks_present AND is_earlier AS outdated,
    if(is_earlier, earlier_error, present_error) AS error
FROM found
"""

# A PDF is chunked from plain text until it has all its pages and its figures, each of which is `pending` until then.
# `body_key` names its chunks at this moment.
_PLAN = f"""
CREATE OR REPLACE TABLE plan AS
WITH papers AS (
    SELECT doc_id, count(*) AS total, count_if(pending)::INT AS pending_pages, count(error) AS unconverted,
        if(bool_or(outdated), 1, {REVISION}) AS revision
    FROM pages GROUP BY doc_id
), counted_figures AS (
    SELECT key AS content_hash, max(figure_count) AS figure_count FROM figure_lists GROUP BY key
)
SELECT doc_id, content_key, kind = 'note' OR len(page_keys) = 0 AS is_text, revision,
    annotations_key || if(len(annotated_files) > 0, '{EXTRACTED_BY}', '')
        || if(len(earlier_files) > 0, '.' || md5(content_hash || source || earlier_files::VARCHAR), '')
        AS annotations_key,
    coalesce(pending_pages + (revision > 1 AND figure_count IS NULL)::INT, 0) AS pending,
    coalesce(papers.unconverted, 0) AS unconverted,
    concat_ws('.', content_key, CASE
        WHEN total IS NULL OR pending > 0 THEN '1-0'
        WHEN revision = 1 THEN concat_ws('-', revision, total - papers.unconverted)
        ELSE concat_ws('-', revision, total - papers.unconverted, '{FIGURES.version}', figure_count)
    END, $chunker) AS body_key
FROM documents LEFT JOIN papers USING (doc_id) LEFT JOIN counted_figures USING (content_hash)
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


class Plan:
    """One in-memory DuckDB for a session. It shows the disk as it was at the last call of `current`."""

    def __init__(self) -> None:
        self.db = connect()
        self.encoder: Encoder | None = None
        """The configured embedder, if it is ready."""
        self.can_embed = False
        self.descriptions: dict[str, Description] = {}
        """The descriptions of the documents that are in the catalog, by `content_hash`."""
        self._loaded_from: dict[str, Hashable] = {}
        self._catalog_contents: TableSummary | None = None
        self._knows_missing_vectors = False

    @classmethod
    def current(cls, stage: StageContext) -> "Plan":
        """The session's plan, in which whatever has changed on the disk is loaded again."""
        plan = stage.session.plan or cls()
        # The session lets go of the plan meanwhile, so that one that fails to load is not used again.
        stage.session.plan = None
        plan._refresh(stage)
        stage.session.plan = plan
        return plan

    def rows(self, query: str, *parameters: Any) -> list[tuple[Any, ...]]:
        return self.db.execute(query, parameters).fetchall()

    def count(self, query: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM ({query})")[0][0])

    def entries(self, doc_ids: list[str]) -> dict[str, CatalogEntry]:
        if not doc_ids:
            return {}
        query = "FROM documents WHERE doc_id IN (SELECT unnest(?::VARCHAR[]))"
        table = self.db.sql(query, params=[doc_ids]).to_arrow_table()
        return {entry.doc_id: entry for entry in from_table(CatalogEntry, table)}

    def contents(self, table: Table[Any]) -> TableSummary:
        """Count and hash the records that the library needs now. The hash covers each key and whether it failed."""
        can_fail = any(column.name == "error" for column in fields(table.record))
        failed = "bool_and(error NOT NULL)" if can_fail else "false"
        ((rows, keys),) = self.rows(f"""
            SELECT coalesce(sum(items), 0), sum(hash(key, failed)) FROM (
                SELECT key, max({table.item_count}) AS items, {failed} AS failed
                FROM {table.name} WHERE key IN ({table.live_keys}) GROUP BY key
            )
        """)
        return TableSummary(table.item or table.record, rows, signature_of(table.version, keys))

    def catalog_contents(self) -> TableSummary:
        """Count and hash the catalog. Stamps are left out, since touching a file does not change its document."""
        if self._catalog_contents is None:
            query = "SELECT count(*), sum(hash(entry)) FROM (SELECT * EXCLUDE (stamps) FROM catalog) entry"
            ((rows, entries),) = self.rows(query)
            self._catalog_contents = TableSummary(CatalogEntry, rows, signature_of(entries))
        return self._catalog_contents

    def description_contents(self) -> TableSummary:
        return TableSummary(Description, len(self.descriptions), signature_of(self.descriptions))

    def find_missing_vectors(self) -> None:
        """Make the table `missing`, unless it is up to date."""
        if not self._knows_missing_vectors:
            self.db.execute(_MISSING)
            self._knows_missing_vectors = True

    def count_missing_vectors(self, where: str = "true") -> int:
        self.find_missing_vectors()
        return self.count(f"SELECT DISTINCT key FROM missing WHERE {where}")

    def vectors_come_first(self) -> bool:
        """Notes and opening chunks go before conversion, unless they are so few that a slice has time for both."""
        return self.can_embed and self.count_missing_vectors("urgent") > _FEW_VECTORS

    def _refresh(self, stage: StageContext) -> None:
        self.encoder = target_encoder(stage.home, stage.settings)
        self.can_embed = self.encoder is not None and self.encoder.model not in model_failures(stage.home)
        changed = set()
        for table in stored_tables(self.encoder):
            if self._load_table(stage, table):
                changed.add(table.name)
        if self._load_documents(stage) or changed & {CONVERSIONS.name, FIGURES.name}:
            self.db.execute(_PAGES)
            self.db.execute(_PLAN, {"chunker": chunker_id(stage.settings)})
            changed.add("plan")
        if changed:
            self._knows_missing_vectors = False

    def _has_changed(self, name: str, source: Hashable) -> bool:
        """Record what a table is loaded from, and return whether that differs from the last time."""
        last = self._loaded_from.get(name)
        self._loaded_from[name] = source
        return last != source

    def _load_table(self, stage: StageContext, table: Table[Any]) -> bool:
        """Load a stored table again if its files have changed, and return whether they had."""
        batches = stage.batches(table)
        if not self._has_changed(table.name, tuple(batches.files())):
            return False
        if table.loaded_columns:
            self.db.execute(f"DROP TABLE IF EXISTS {table.name}")
            batches.relation(self.db).select(table.loaded_columns).to_table(table.name)
        else:
            batches.relation(self.db).to_view(table.name, replace=True)
        return True

    def _load_documents(self, stage: StageContext) -> bool:
        """Load the catalog and descriptions again if they have changed, and return whether they had."""
        catalog = Catalog(stage.home)
        descriptions = Descriptions(stage.home)
        source = (stage.home, catalog.checksum(), tuple(descriptions.stamps()), stage.shard, chunker_id(stage.settings))
        if not self._has_changed("documents", source):
            return False
        entries = catalog.table()
        self._catalog_contents = None
        self.db.register("catalog", entries)
        self.db.register("described", self._with_descriptions(entries, descriptions.all()))
        in_shard = "true" if stage.shard is None else f"('0x' || md5(doc_id)[:7])::INT % {SHARDS} = {stage.shard}"
        self.db.execute(f"CREATE OR REPLACE VIEW documents AS FROM described WHERE {in_shard}")
        return True

    def _with_descriptions(self, entries: pa.Table, stored: dict[str, Description]) -> pa.Table:
        has_description = pc.is_in(entries["content_hash"], pa.array(stored, pa.string()))
        papers = from_table(CatalogEntry, entries.filter(has_description)) if stored else []
        content_hashes = sorted(paper.content_hash for paper in papers)
        self.descriptions = {content_hash: stored[content_hash] for content_hash in content_hashes}
        if not papers:
            return entries
        described = [with_description(paper, stored[paper.content_hash]) for paper in papers]
        replaced = to_table(CatalogEntry, described)
        return pa.concat_tables([entries.filter(pc.invert(has_description)), replaced.cast(entries.schema)])
