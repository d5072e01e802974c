"""What the snapshot holds for the papers that have notes."""

from collections import defaultdict

from jarvis_core.model.documents import Document
from jarvis_core.snapshot import queries
from jarvis_core.snapshot.manifest import Manifest
from jarvis_core.snapshot.records import Highlight
from jarvis_core.snapshot.snapshot import Snapshot
from jarvis_core.text.note_blocks import PAPER_KEY
from jarvis_pipeline.notes.content import LinkedPaper, NoteContent, note_content, note_name

_HAS_ID = "kind = 'paper' AND (doc_id IN (SELECT unnest($1::VARCHAR[])) OR list_has_any(former_ids, $1::VARCHAR[]))"
_NAMES_A_PAPER = "len(list_filter(properties, lambda p: p.key = $1 AND list_contains($2::VARCHAR[], p.value))) > 0"
_CITATIONS = "SELECT DISTINCT doc_id, cited_doc_id FROM citations WHERE doc_id <> cited_doc_id"


def are_links_pending(manifest: Manifest) -> bool:
    """Whether some citations may not be known yet, as while `derived/` is rebuilt."""
    backlog = manifest.backlog
    return bool(backlog.files or backlog.structures or backlog.links)


class NotedPapers:
    def __init__(self, snapshot: Snapshot, doc_ids: list[str]) -> None:
        self._snapshot = snapshot
        self.links_pending = are_links_pending(snapshot.manifest)
        papers = snapshot.tables.documents(_HAS_ID, [doc_ids])
        self.by_id = {doc_id: paper for paper in papers for doc_id in paper.former_ids}
        """Each paper by its present id and by its former ones."""
        self.by_id |= {paper.doc_id: paper for paper in papers}
        self._highlights: dict[str, list[Highlight]] = defaultdict(list)
        for highlight in queries.highlights(snapshot, None):
            self._highlights[highlight.doc_id].append(highlight)
        self._cites: dict[str, list[str]] = defaultdict(list)
        self._cited_by: dict[str, list[str]] = defaultdict(list)
        for citing, cited in snapshot.tables.rows(_CITATIONS):
            self._cites[citing].append(cited)
            self._cited_by[cited].append(citing)
        # One query for all of them. The snapshot keeps what it has decoded.
        snapshot.documents_with_ids(
            [other for paper in papers for other in self._cites[paper.doc_id] + self._cited_by[paper.doc_id]]
        )

    def indexed_notes(self, doc_ids: list[str]) -> list[Document]:
        """The library's documents whose frontmatter names one of these papers."""
        return self._snapshot.tables.documents(_NAMES_A_PAPER, [PAPER_KEY, doc_ids]) if doc_ids else []

    def content(self, doc_id: str, names: dict[str, str]) -> NoteContent:
        """`names` has the name of each note that exists, by the present `doc_id` of its paper."""

        def links(doc_ids: list[str]) -> list[LinkedPaper]:
            others = self._snapshot.documents_with_ids(sorted(doc_ids))
            return [LinkedPaper(other, names.get(other.doc_id) or note_name(other)) for other in others]

        paper = self.by_id[doc_id]
        cites = links(self._cites[paper.doc_id])
        cited_by = links(self._cited_by[paper.doc_id])
        return note_content(doc_id, paper, self._highlights[paper.doc_id], cites, cited_by)
