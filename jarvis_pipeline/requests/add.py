"""Adding one thing by identifier, URL or path. Nothing is recorded until the new content has been read."""

import os
import re
from dataclasses import replace

from jarvis_core.errors import JarvisError, UnreadableError
from jarvis_core.model.formats import SUFFIXES
from jarvis_core.model.identifiers import as_arxiv_id, as_doi, canonical
from jarvis_core.model.requests import Request
from jarvis_pipeline.catalog.source_items import NO_TEXT_LAYER
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.quick_read import read_one
from jarvis_pipeline.fetch.feeds.registry import paper_of
from jarvis_pipeline.fetch.services import arxiv, biorxiv
from jarvis_pipeline.fetch.services.crossref import crossref_paper
from jarvis_pipeline.fetch.services.http import Paper, download
from jarvis_pipeline.requests.additions import record_addition
from jarvis_pipeline.requests.downloads import keep_download
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.store.choices import Addition
from jarvis_pipeline.store.preprints import Preprints


def add(stage: StageContext, request: Request) -> Outcome:
    target = request.target
    try:
        if os.path.isabs(target):
            return _add_file(stage, request)
        if canonical(target):
            return _add_paper(stage, request)
        if re.match(r"https?://", target, re.I):
            return _add_url(stage, request)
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


def _add_file(stage: StageContext, request: Request) -> Outcome:
    path = request.target
    if os.path.isdir(path):
        raise JarvisError("it is a folder. Run `jarvis-pipeline sync` on it.")
    if not os.path.isfile(path):
        raise JarvisError("no such file.")
    if not path.lower().endswith(SUFFIXES):
        hint = " For a bibliography, run `jarvis-pipeline import`." if path.lower().endswith(".bib") else ""
        raise JarvisError(f"Jarvis reads {', '.join(SUFFIXES)}.{hint}")
    reading = read_one(stage, path)
    printed_pages = [key for key in reading.page_keys if key]
    if not stage.has_ocr and reading.scanned and len(reading.scanned) == len(printed_pages):
        raise UnreadableError(NO_TEXT_LAYER.replace("run `jarvis-pipeline sync`", "add it"))
    record_addition(stage, path, replace(_addition(request), file=path))
    return Outcome(f"Added {reading.title or path}.", path)


def _add_url(stage: StageContext, request: Request) -> Outcome:
    url = request.target
    kept = keep_download(stage, download(url, guarded=request.origin == "model"))
    record_addition(stage, url, replace(_addition(request), file=kept.file_name, url=url))
    return Outcome(f"Added {kept.title or url}.", url)


def _add_paper(stage: StageContext, request: Request) -> Outcome:
    paper = _from_digest(stage, request) if request.origin == "digest" else _find_paper(stage, request.target)
    addition = replace(_addition(request), reference=paper.reference)
    held = "Only its abstract is held" if paper.reference.metadata.abstract else "Only its metadata is held"
    remark = f" {held}: add the PDF when you have it."
    if paper.download_pdf:
        try:
            pdf = keep_download(stage, paper.download_pdf(), only_pdf=True)
        except JarvisError as error:
            remark = f" {held}, because its PDF could not be had: {error}"
        else:
            addition = replace(addition, file=pdf.file_name)
            remark = ""
    recorded = record_addition(stage, paper.reference.key, addition)
    if recorded.file and not addition.file:
        remark = " The PDF that the library already had is kept."
    return Outcome(f"Added {paper.reference.metadata.title}.{remark}", paper.reference.key)


def _from_digest(stage: StageContext, request: Request) -> Paper:
    """The feed gave the paper's metadata, so only the PDF is fetched, and only if that is asked for."""
    preprint = Preprints(stage.home).find(request.target)
    if preprint is None:
        return _find_paper(stage, request.target)
    paper = paper_of(stage, preprint)
    return paper if "pdf" in request.fields else replace(paper, download_pdf=None)


def _find_paper(stage: StageContext, target: str) -> Paper:
    doi = as_doi(target) or ""
    if arxiv_id := as_arxiv_id(target):
        paper = arxiv.arxiv_paper(stage, arxiv_id)
    elif doi.startswith(biorxiv.PREFIXES) and re.fullmatch(r"[^/]+/[\d.]+(v\d+)?", doi):
        paper = biorxiv.biorxiv_paper(stage, re.sub(r"v\d+$", "", doi))
    else:
        paper = crossref_paper(stage, doi)
    if paper is None:
        raise JarvisError("no paper has that identifier. Check it for typos.")
    return paper
