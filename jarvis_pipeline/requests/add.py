"""Adding one thing by identifier, URL, path or cited title. Nothing is recorded until the new content has been read."""

import os
import re
from dataclasses import replace

from jarvis_core.errors import JarvisError
from jarvis_core.model.bibliography_formats import format_of_bibliography
from jarvis_core.model.formats import SUFFIXES
from jarvis_core.model.identifiers import canonical, is_feed_id
from jarvis_core.model.requests import Request
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.tables import Tables
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.feeds.registry import paper_of
from jarvis_pipeline.fetch.services.by_identifier import find_paper
from jarvis_pipeline.fetch.services.http import Paper, download
from jarvis_pipeline.requests.additions import record_addition
from jarvis_pipeline.requests.cited_works import find_cited
from jarvis_pipeline.requests.downloads import Download, keep_download
from jarvis_pipeline.requests.named_files import read_named_file
from jarvis_pipeline.requests.open_pdfs import keep_open_pdf
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.store.choices import Addition
from jarvis_pipeline.store.feed_tables import find_fetched

_KEPT = "The PDF that the library already had is kept."
_ATTACH = "When you have the PDF, add it or put it in a synced folder, and it joins this record."


def add(stage: StageContext, request: Request) -> Outcome:
    target = request.target
    try:
        if os.path.isabs(target):
            return _add_file(stage, request)
        if canonical(target) or is_feed_id(target):
            return _add_paper(stage, request, _paper(stage, request))
        if re.match(r"https?://", target, re.I):
            return _add_url(stage, request)
        return _add_cited_work(stage, request)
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
        raise JarvisError("it is a folder. Run `jarvis sync` on it.")
    if not os.path.isfile(path):
        raise JarvisError("no such file.")
    if not path.lower().endswith(SUFFIXES):
        hint = " For a bibliography, run `jarvis import`." if format_of_bibliography(path) else ""
        raise JarvisError(f"Jarvis reads {', '.join(SUFFIXES)}.{hint}")
    reading = read_named_file(stage, path, command="add")
    record_addition(stage, path, replace(_addition(request), file=path))
    return Outcome(f"Added {reading.title or path}.", path)


def _add_url(stage: StageContext, request: Request) -> Outcome:
    url = request.target
    kept = keep_download(stage, download(url, guarded=request.origin == "model"))
    record_addition(stage, url, replace(_addition(request), file=kept.file_name, url=url))
    return Outcome(f"Added {kept.title or url}.", url)


def _add_cited_work(stage: StageContext, request: Request) -> Outcome:
    # The answer would tell a cloud model whether a private paper cites the work.
    cited = find_cited(stage, request.target) if request.origin == "person" else None
    if cited is None:
        raise JarvisError(
            "it is not an arXiv id, a DOI, a PMID, a PMCID, an http(s) URL, a file that exists, "
            "or a title that `jarvis missing` lists."
        )
    if not cited.unverified_because:
        return _add_paper(stage, request, cited.paper)
    reference = cited.paper.reference
    addition = replace(_addition(request), reference=reference)
    record_addition(stage, reference.key, replace(addition, private_at=request.made) if cited.private else addition)
    return Outcome(f"Added {reference.metadata.title}. {cited.unverified_because} {_ATTACH}", reference.key)


def _add_paper(stage: StageContext, request: Request, paper: Paper) -> Outcome:
    metadata = paper.reference.metadata
    pdf, remark = _fetch_pdf(stage, request, paper)
    addition = replace(_addition(request), reference=paper.reference, file=pdf.file_name if pdf else None)
    recorded = record_addition(stage, paper.reference.key, addition)
    if recorded.file and not pdf:
        remark = _KEPT
    return Outcome(f"Added {metadata.title}. {remark}".strip(), paper.reference.key)


def _fetch_pdf(stage: StageContext, request: Request, paper: Paper) -> tuple[Download | None, str]:
    """The paper's PDF if it is wanted and can be had, and what the person should know of that."""
    metadata = paper.reference.metadata
    held = "Only its abstract is held" if metadata.abstract else "Only its metadata is held"
    is_wanted = request.origin != "digest" or "pdf" in request.fields
    if not is_wanted or is_feed_id(paper.reference.key):
        return None, f"{held}. {_ATTACH}"
    if not (paper.download_pdf or request.private) and _has_public_pdf(stage, paper.reference.key):
        return None, _KEPT
    try:
        pdf = _keep_pdf(stage, request, paper)
    except JarvisError as error:
        return None, f"{held}, because its PDF could not be had: {error} {_ATTACH}"
    if pdf is None:
        return None, f"{held}, because no open PDF was found. {_ATTACH}"
    return pdf, "The PDF that was found does not show that title, so look at it." if pdf.is_doubtful else ""


def _has_public_pdf(stage: StageContext, identifier: str) -> bool:
    """Whether the record will join a paper that has its text. A private file and a public record stay apart."""
    if not current_folder(stage.home):
        return False
    papers = Tables.current(stage.home).documents("list_contains(identifiers, ?) AND kind = 'paper'", [identifier])
    return any(paper.page_count and paper.visibility == "public" and not paper.error for paper in papers)


def _keep_pdf(stage: StageContext, request: Request, paper: Paper) -> Download | None:
    if paper.download_pdf:
        return keep_download(stage, paper.download_pdf(), only_pdf=True)
    return keep_open_pdf(stage, paper.reference.metadata, for_model=request.origin == "model")


def _paper(stage: StageContext, request: Request) -> Paper:
    """The feed gave the metadata of a digest's pick, and is all that knows a paper with no identifier."""
    has_no_identifier = is_feed_id(request.target)
    fetched = find_fetched(stage.home, request.target) if request.origin == "digest" or has_no_identifier else None
    if fetched:
        return paper_of(stage, fetched)
    if has_no_identifier:
        raise JarvisError("its feed's record is no longer kept. Add it by its DOI or URL.")
    return find_paper(stage, request.target)
