"""Writing a snapshot's references, links and figures."""

from pathlib import Path
from typing import Any

from jarvis_core.snapshot.manifest import STRUCTURE_TABLES
from jarvis_core.snapshot.tables import literal
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.index.rows import NO_LOG
from jarvis_pipeline.store.keys import signature_of
from jarvis_pipeline.store.plan import Plan
from jarvis_pipeline.store.previous import PreviousSnapshot
from jarvis_pipeline.store.tables.citations import CITATIONS
from jarvis_pipeline.store.tables.figures import FIGURES
from jarvis_pipeline.store.tables.references import REFERENCES
from jarvis_pipeline.store.tables.table import Table

_TABLES: tuple[Table[Any], ...] = (REFERENCES, FIGURES, CITATIONS)
_WRITE = """
CREATE TABLE structure.entries AS
    SELECT content_hash, entry.* FROM (SELECT key AS content_hash, unnest(entries) AS entry FROM live_reference_lists);
CREATE TABLE structure.figures AS
    SELECT content_hash, position, figure.* FROM (
        SELECT key AS content_hash, unnest(figures) AS figure, generate_subscripts(figures, 1) AS position
        FROM live_figure_lists
    );
CREATE TABLE structure.links AS SELECT link.* FROM (SELECT unnest(links) AS link FROM live_citations);
CREATE TABLE structure.parts AS
    SELECT key AS content_hash, 'references' AS part, error FROM reference_lists
    WHERE key IN (SELECT content_hash FROM documents)
    UNION SELECT key, 'figures', error FROM figure_lists WHERE key IN (SELECT content_hash FROM documents)
"""


def structure_version(plan: Plan) -> str:
    return signature_of([plan.contents(table).version for table in _TABLES])


def write_structure(
    stage: StageContext, plan: Plan, previous: PreviousSnapshot | None, version: str, folder: Path
) -> None:
    """The last snapshot's file is shared while its `version` holds, so an edited note costs nothing here."""
    if previous and previous.manifest.structure == version:
        previous.share(STRUCTURE_TABLES, folder)
        return
    for table in _TABLES:
        stage.batches(table).relation(plan.db).to_view(f"stored_{table.name}", replace=True)
        live = f"SELECT DISTINCT ON (key) * FROM stored_{table.name} WHERE key IN ({table.live_keys})"
        plan.db.execute(f"CREATE OR REPLACE VIEW live_{table.name} AS {live}")
    try:
        plan.db.execute(f"ATTACH {literal(folder / STRUCTURE_TABLES)} AS structure ({NO_LOG}); {_WRITE}")
    finally:
        plan.db.execute("DETACH DATABASE IF EXISTS structure")
