"""Fetching the latest version of a paper that the library holds."""

from dataclasses import replace

from jarvis_core.errors import JarvisError
from jarvis_core.model.alerts import is_preprint_id
from jarvis_core.model.identifiers import as_arxiv_id, canonical_ids, url_of
from jarvis_core.model.requests import Request
from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services.arxiv import arxiv_paper
from jarvis_pipeline.fetch.services.biorxiv import biorxiv_paper
from jarvis_pipeline.requests.add import add
from jarvis_pipeline.requests.additions import record_addition
from jarvis_pipeline.requests.downloads import keep_download
from jarvis_pipeline.requests.outcome import Outcome
from jarvis_pipeline.requests.targets import target_entry
from jarvis_pipeline.store.choices import Addition
from jarvis_pipeline.store.records import CatalogEntry


def fetch_latest(stage: StageContext, request: Request) -> Outcome:
    """A preprint's next version joins its document. The field `identifier` names a journal's version instead."""
    entry = target_entry(stage, request)
    verdict = Gate(stage.home, stage.settings).verdict(entry)
    if verdict == Verdict.PRIVATE:
        raise JarvisError(f"{entry.title} is private, so no service is told of it. Replace its PDF yourself.")
    if verdict == Verdict.UNSURE:
        raise JarvisError(f"The files of {entry.title} have changed. Run `jarvis sync`, and ask again.")
    own = filter(is_preprint_id, canonical_ids(entry.arxiv_id, entry.doi))
    identifier = next(iter(canonical_ids(*request.fields.get("identifier", own))), None)
    if identifier is None:
        raise JarvisError(f"{entry.title} is not from arXiv, bioRxiv or medRxiv. Add its new version by DOI or file.")
    if entry.holds != "full text" or not is_preprint_id(identifier):
        return add(stage, replace(request, action="add", target=identifier, fields={}))
    try:
        return _fetch_pdf(stage, entry, identifier, request.made)
    except JarvisError as error:
        advice = f"A PDF from {url_of(identifier)} can go beside yours, or in its place."
        raise JarvisError(f"Could not fetch the latest version of {entry.title}: {error} {advice}") from error


def _fetch_pdf(stage: StageContext, entry: CatalogEntry, identifier: str, at: float) -> Outcome:
    paper = arxiv_paper(stage, identifier) if as_arxiv_id(identifier) else biorxiv_paper(stage, identifier)
    if not (paper and paper.download_pdf):
        raise JarvisError(f"its server does not know {identifier}.")
    latest = paper.reference.metadata
    if entry.version >= latest.version or (entry.posted and latest.posted and entry.posted > latest.posted):
        return Outcome(f"You already have the latest version of {entry.title}, v{latest.version}.", entry.source)
    pdf = keep_download(stage, paper.download_pdf(), only_pdf=True)
    record_addition(stage, paper.reference.key, Addition(at=at, reference=paper.reference, file=pdf.file_name))
    return Outcome(f"Fetched v{latest.version} of {latest.title}.", paper.reference.key)
