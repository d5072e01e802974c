"""Writing with the library: preview, keys, the bibliography and the check."""

from typing import Any

from fastapi import APIRouter

from jarvis_core.privacy.sources import Source
from jarvis_web.drafts.bibliography import cited_papers, completed_bibliography, texts_of
from jarvis_web.drafts.preview import preview
from jarvis_web.routes.drafts import Text
from jarvis_web.workspace import LibraryDep, WorkspaceDep

_KEYS_SUGGESTED = 8
router = APIRouter()


@router.post("/preview")
def live_preview(library: LibraryDep, name: Text, text: Text) -> str:
    return preview(name, text, cited_papers({name: text}, library))


@router.get("/keys")
def keys(library: LibraryDep, q: str = "") -> Any:
    papers = library.papers_to_cite(q, _KEYS_SUGGESTED) if library.exists() else []
    return [{"key": paper.citation_key, "title": paper.title, "retracted": paper.retracted} for paper in papers]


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
