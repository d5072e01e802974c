"""Writing with the library: preview, keys, the bibliography, the check and suggestions, and the open file's state."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from jarvis_core.privacy.sources import Source
from jarvis_web.drafts.bibliography import cited_papers, completed_bibliography, texts_of
from jarvis_web.drafts.draft import FileContent
from jarvis_web.drafts.editor_state import editor_state
from jarvis_web.drafts.preview import author_and_year, preview
from jarvis_web.drafts.proposals import Proposals
from jarvis_web.drafts.unsaved import UnsavedCopies
from jarvis_web.routes.drafts import FILE, Text
from jarvis_web.workspace import LibraryDep, WorkspaceDep

_KEYS_SUGGESTED = 8
router = APIRouter()


@router.post("/preview")
def live_preview(library: LibraryDep, name: Text, text: Text) -> str:
    return preview(name, text, cited_papers({name: text}, library))


@router.get("/keys")
def keys(library: LibraryDep, q: str = "") -> Any:
    papers = library.papers_to_cite(q, _KEYS_SUGGESTED) if library.exists() else []
    return [
        {"key": paper.citation_key, "title": paper.title, "retracted": paper.retracted, "by": author_and_year(paper)}
        for paper in papers
    ]


@router.post("/check")
def check(library: LibraryDep, name: Text, text: Text) -> Any:
    return library.check(text, latex=name.lower().endswith(".tex"))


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
