"""The chunks that a search's filters leave. Filters apply before ranking."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Query

from jarvis_core.model.documents import KINDS, OWN_KINDS, Role
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.keywords import schema
from jarvis_core.snapshot.snapshot import Snapshot


@dataclass(frozen=True)
class Selection:
    """The chunks that a search may return: as a mask for the vectors, and as clauses for the keyword index."""

    rows: NDArray[np.bool_]
    clauses: tuple[tuple[Occur, Query], ...] = ()
    one_document: bool = False

    def without(self, snapshot: Snapshot, first_rows: list[int]) -> "Selection":
        """The selection less the documents that begin at these rows."""
        rows = self.rows & ~np.isin(snapshot.rows["document"], first_rows)
        return Selection(rows, (*self.clauses, (Occur.MustNot, _among("document", first_rows))))


def select(snapshot: Snapshot, filters: Filters) -> Selection:
    if filters.is_empty:
        return Selection(snapshot.live, one_document=snapshot.manifest.documents == 1)
    document_kinds = queries.filtered_kinds(snapshot, replace(filters, kind=None))
    kinds = filters.kinds or KINDS
    # Text has its document's kind. Highlights and figures are kinds of their own, in a document of any kind.
    of_wanted_kind = [first_row for first_row, kind in document_kinds.items() if kind in kinds]
    text_roles = [int(role) for role in Role if role not in OWN_KINDS]
    own_roles = [int(role) for role, kind in OWN_KINDS.items() if kind in kinds]
    rows = np.zeros(len(snapshot.rows), bool)
    alternatives = []
    for first_rows, roles in ((of_wanted_kind, text_roles), (list(document_kinds), own_roles)):
        if first_rows and roles:
            rows |= np.isin(snapshot.rows["document"], first_rows) & np.isin(snapshot.rows["role"], roles)
            both = [(Occur.Must, _among("document", first_rows)), (Occur.Must, _among("role", roles))]
            alternatives.append((Occur.Should, Query.boolean_query(both)))
    clause = Query.const_score_query(Query.boolean_query(alternatives), 0)
    return Selection(rows, ((Occur.Must, clause),), one_document=len(document_kinds) == 1)


def _among(field: str, values: list[int]) -> Query:
    return Query.term_set_query(schema(), field, values)
