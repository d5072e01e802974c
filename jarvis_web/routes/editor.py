"""Writing with the library: preview, keys, the bibliography, the check and suggestions, and the open file's state."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pylatexenc.latex2text import LatexNodes2Text

from jarvis_core.privacy.sources import Source
from jarvis_core.text.strings import fold
from jarvis_web.drafts.bibliography import cited_papers, completed_bibliography, texts_of
from jarvis_web.drafts.draft import FileContent
from jarvis_web.drafts.editor_state import browser_offsets, editor_state
from jarvis_web.drafts.own_entries import OwnEntry, own_entries
from jarvis_web.drafts.preview import author_and_year, preview
from jarvis_web.drafts.proposals import Proposals
from jarvis_web.drafts.unsaved import UnsavedCopies
from jarvis_web.drafts.verdicts import ParagraphChecks, excusing
from jarvis_web.routes.drafts import FILE, Text
from jarvis_web.workspace import LibraryDep, Workspace, WorkspaceDep

_KEYS_SUGGESTED = 8
_PAPERS_SUGGESTED = 6
_SENTENCE_CHARACTERS = 1000
_checks = ParagraphChecks()
router = APIRouter()


@router.post("/preview")
def live_preview(workspace: WorkspaceDep, library: LibraryDep, name: Text, text: Text, draft: Text = "") -> str:
    return preview(name, text, _own_entries(workspace, draft) | cited_papers({name: text}, library))


@router.get("/keys")
def keys(workspace: WorkspaceDep, library: LibraryDep, q: str = "", draft: str = "") -> Any:
    papers = library.papers_to_cite(q, _KEYS_SUGGESTED) if library.exists() else []
    found: dict[str, dict[str, Any]] = {}
    for paper in papers:
        key = paper.citation_key or ""
        found[key] = {"key": key, "title": paper.title, "retracted": paper.retracted, "by": author_and_year(paper)}
    for key, entry in _own_entries(workspace, draft).items():
        if fold(q) in fold(f"{key} {entry.title} {entry.by}"):
            found.setdefault(key, vars(entry) | {"retracted": False})
    ranked = sorted(found, key=lambda key: (key != q, not fold(key).startswith(fold(q))))
    return [found[key] for key in ranked[:_KEYS_SUGGESTED]]


@router.post("/check")
def check(library: LibraryDep, name: Text, text: Text) -> Any:
    return library.check(text, latex=name.lower().endswith(".tex"))


@router.post("/editor/verdicts")
def verdicts(workspace: WorkspaceDep, library: LibraryDep, name: Text, text: Text, draft: Text = "") -> Any:
    """The rows of the check, with `start` and `end` as a browser counts them."""
    own_keys = _own_entries(workspace, draft)
    rows = [excusing(row, own_keys) for row in _checks.check(library, text, latex=name.lower().endswith(".tex"))]
    offsets = browser_offsets(text, [offset for row in rows for offset in (row.start, row.end)])
    return [replace(row, start=offsets[row.start], end=offsets[row.end]) for row in rows]


@router.post("/editor/suggestions")
def suggestions(library: LibraryDep, name: Text, sentence: Text) -> Any:
    words = sentence[:_SENTENCE_CHARACTERS]
    if name.lower().endswith(".tex"):
        with suppress(RecursionError):
            words = LatexNodes2Text().latex_to_text(words)
    return library.suggest(words, _PAPERS_SUGGESTED) if library.exists() and words.strip() else []


@router.post("/drafts/{draft_id}/bibliography")
def update_bibliography(workspace: WorkspaceDep, library: LibraryDep, draft_id: str) -> Any:
    draft = workspace.drafts.get(draft_id)
    hashes = {name: draft.read(name).hash for name in draft.names() if name.lower().endswith(".bib")}
    bibliography = completed_bibliography(texts_of(draft), library)
    if bibliography.added:
        with draft.editing_metadata() as metadata:
            metadata.sources += [
                source for source in map(Source.of, bibliography.added) if source not in metadata.sources
            ]
        if bibliography.name in hashes:
            draft.save(bibliography.name, bibliography.text, hashes[bibliography.name])
        else:
            draft.create(bibliography.name, bibliography.text)
    return {"name": bibliography.name, "added": len(bibliography.added)}


@router.get(f"{FILE}/state")
def state(workspace: WorkspaceDep, draft_id: str, name: str, tab: str = "", seen: str = "") -> Any:
    """All that the editor shows of a file, or null if its `stamp` is still `seen`. An open editor keeps asking."""
    current = editor_state(workspace.drafts.get(draft_id), name, tab)
    return None if current.stamp == seen else current


@router.put(f"{FILE}/unsaved/{{tab}}")
def keep_unsaved(
    workspace: WorkspaceDep, draft_id: str, name: str, tab: str, text: Text, based_on: FileContent
) -> None:
    UnsavedCopies(workspace.drafts.get(draft_id)).keep(name, tab, text, based_on)


@router.delete(f"{FILE}/unsaved/{{tab}}")
def drop_unsaved(workspace: WorkspaceDep, draft_id: str, name: str, tab: str) -> None:
    UnsavedCopies(workspace.drafts.get(draft_id)).drop(name, tab)


@router.patch(f"{FILE}/proposal")
def decide(
    workspace: WorkspaceDep,
    draft_id: str,
    name: str,
    proposal: Text,
    changes: Annotated[list[int], Body()],
    accepted_in: FileContent | None = None,
) -> Any:
    """Decide some changes and leave the others waiting. They are rejected, unless a text that has them is given."""
    draft = workspace.drafts.get(draft_id)
    with draft.lock:
        if accepted_in:
            Proposals(draft).accept(name, proposal, changes, accepted_in)
        else:
            Proposals(draft).reject(name, proposal, changes)
        return editor_state(draft, name)


def _own_entries(workspace: Workspace, draft_id: str) -> dict[str, OwnEntry]:
    return own_entries(workspace.drafts.get(draft_id)) if draft_id else {}
