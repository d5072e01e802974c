"""Which work each reference cites, and whether the library holds it. `citations` writes it."""

from dataclasses import dataclass

from jarvis_core.model.references import Link
from jarvis_pipeline.store.tables.references import REFERENCES
from jarvis_pipeline.store.tables.table import Table


@dataclass(frozen=True)
class Links:
    """The links of the whole library are one record, because any new paper can change any of them."""

    key: str
    links: list[Link]


# One key, from all that linking reads. There is none until some reference has been read.
_KEY = f"""
    SELECT md5('{REFERENCES.version}' || string_agg(paper, '' ORDER BY paper)) AS key FROM (
        SELECT list.key NOT NULL AS has_references,
            (doc_id, content_hash, has_references, supplement_to, title, authors[1], year, identifiers, bibliography)
                ::VARCHAR AS paper
        FROM documents
        LEFT JOIN (SELECT DISTINCT key FROM reference_lists WHERE entry_count > 0) list ON list.key = content_hash
        WHERE kind = 'paper'
    ) HAVING bool_or(has_references)
"""

CITATIONS = Table(
    name="citations",
    record=Links,
    version=1,
    live_keys=_KEY,
    loaded_columns="key, len(links) AS link_count",
    item=Link,
    item_count="link_count",
    records_per_group=1,
)
