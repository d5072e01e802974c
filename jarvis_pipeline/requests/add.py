"""Adding one thing by identifier, URL or path. Nothing is recorded until the new content has been read."""

import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from jarvis_core.errors import JarvisError, UnreadableError
from jarvis_core.home.files import write_bytes
from jarvis_core.model.identifiers import arxiv_version, as_arxiv_id, as_doi, canonical
from jarvis_core.model.requests import Request
from jarvis_pipeline.catalog.source_items import NO_TEXT_LAYER
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.quick_read import SUFFIXES, read_one
from jarvis_pipeline.fetch.services import arxiv, biorxiv
from jarvis_pipeline.fetch.services.crossref import crossref_paper
from jarvis_pipeline.fetch.services.http import Paper, Reply, download
from jarvis_pipeline.store.choices import Addition, changing_choices
from jarvis_pipeline.store.preprints import Preprints
from jarvis_pipeline.store.tables.readings import Reading

_SUFFIX_BY_TYPE = {"html": ".html", "epub": ".epub", "wordprocessingml": ".docx", "pdf": ".pdf", "text/": ".txt"}


def add(stage: StageContext, request: Request) -> tuple[str, str]:
    """Returns a message for the user, and the new document's source."""
    target = request.target
    try:
        if os.path.isabs(target):
            return _add_file(stage, request)
        if canonical(target):
            return _add_paper(stage, request)
        if re.match(r"https?://", target, re.I):
            reply = download(target, guarded=request.origin == "model")
            name, reading = _keep(stage, reply)
            _record(stage, target, replace(_addition(request), file=name, url=target))
            return f"Added {reading.title or target}.", target
        raise JarvisError("it is not an arXiv id, a DOI, an http(s) URL or a file that exists.")
    except JarvisError as error:
        raise JarvisError(f"Could not add {target}: {error}") from error


def _addition(request: Request) -> Addition:
    summary = next(iter(request.fields.get("summary", [])), None)
    automatic = request.origin == "digest"
    return Addition(
        at=request.made,
        figures="figures" in request.fields,
        automatic=automatic,
        summary=summary,
        private_at=request.made if request.private else 0,
    )


def _add_file(stage: StageContext, request: Request) -> tuple[str, str]:
    path = request.target
    if not os.path.isfile(path):
        raise JarvisError(
            "it is a folder. Run `jarvis-pipeline sync` on it." if os.path.isdir(path) else "no such file."
        )
    if not path.lower().endswith(SUFFIXES):
        hint = " For a bibliography, run `jarvis-pipeline import`." * path.lower().endswith(".bib")
        raise JarvisError(f"Jarvis reads {', '.join(SUFFIXES)}.{hint}")
    reading = read_one(stage, path)
    if not stage.has_ocr and reading.scanned and len(reading.scanned) == sum(map(bool, reading.page_keys)):
        raise UnreadableError(NO_TEXT_LAYER.replace("run `jarvis-pipeline sync`", "add it"))
    _record(stage, path, replace(_addition(request), file=path))
    return f"Added {reading.title or path}.", path


def _add_paper(stage: StageContext, request: Request) -> tuple[str, str]:
    paper = _from_digest(stage, request) if request.origin == "digest" else _find_paper(stage, request.target)
    addition = replace(_addition(request), reference=paper.reference)
    held = "Only its abstract is held" if paper.reference.metadata.abstract else "Only its metadata is held"
    remark = f" {held}: add the PDF when you have it."
    if paper.download_pdf:
        try:
            addition, remark = replace(addition, file=_keep(stage, paper.download_pdf(), only_pdf=True)[0]), ""
        except JarvisError as error:
            remark = f" {held}, because its PDF could not be had: {error}"
    kept = _record(stage, paper.reference.key, addition)
    if kept.file and not addition.file:
        remark = " The PDF that the library already had is kept."
    return f"Added {paper.reference.metadata.title}.{remark}", paper.reference.key


def _from_digest(stage: StageContext, request: Request) -> Paper:
    """The feed has told all that there is to know, so only the PDF is fetched, and only if that is asked for."""
    if not (preprint := Preprints(stage.home).find(request.target)):
        return _find_paper(stage, request.target)
    paper = (arxiv.as_paper if preprint.server == "arXiv" else biorxiv.as_paper)(stage, preprint)
    return paper if "pdf" in request.fields else replace(paper, download_pdf=None)


def _find_paper(stage: StageContext, target: str) -> Paper:
    if arxiv_id := as_arxiv_id(target):
        paper = arxiv.arxiv_paper(stage, arxiv_id)
    elif (doi := as_doi(target) or "").startswith(biorxiv.PREFIXES) and re.fullmatch(r"[^/]+/[\d.]+(v\d+)?", doi):
        paper = biorxiv.biorxiv_paper(stage, re.sub(r"v\d+$", "", doi))
    else:
        paper = crossref_paper(stage, doi)
    if paper is None:
        raise JarvisError("no paper has that identifier. Check it for typos.")
    return paper


def _keep(stage: StageContext, reply: Reply, *, only_pdf: bool = False) -> tuple[str, Reading]:
    """Store a download under the key of its content, once it has proved readable."""
    typed = next((suffix for kind, suffix in _SUFFIX_BY_TYPE.items() if kind in reply.content_type), None)
    suffix = ".pdf" if only_pdf or b"%PDF-" in reply.body[:1024] else typed
    if suffix is None:
        raise JarvisError(f"it is {reply.content_type or 'of an unknown type'}, not a PDF or a web page.")
    if suffix == ".html" and reply.requested.lower().partition("?")[0].endswith(".pdf"):
        raise JarvisError("a web page came instead of the PDF, probably a login or paywall. Download it in a browser.")
    body = reply.as_utf8() if suffix in (".html", ".txt") else reply.body
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        Path(scratch, f"download{suffix}").write_bytes(body)
        reading = read_one(stage, f"{scratch}/download{suffix}")
    slug = "-".join(re.findall(r"[A-Za-z0-9]+", reading.title or reply.requested.rpartition("/")[2]))[:60]
    name = f"{slug or 'download'}-{reading.key[:8]}{suffix}"
    write_bytes(stage.home.user / "downloads" / name, body)
    return name, reading


def _record(stage: StageContext, key: str, addition: Addition) -> Addition:
    """An abstract never replaces a PDF, nor an older version a newer."""

    def worth(one: Addition) -> tuple[bool, int]:
        return one.file is not None, arxiv_version(one.reference.metadata.arxiv_id if one.reference else None)

    with changing_choices(stage.home) as choices:
        old = choices.additions.get(key, addition)
        choices.additions[key] = replace(
            old if worth(old) > worth(addition) else addition,
            at=addition.at,
            figures=old.figures or addition.figures,
            automatic=old.automatic and addition.automatic,
            summary=addition.summary or old.summary,
            private_at=max(addition.private_at, old.private_at),
        )
        return choices.additions[key]
