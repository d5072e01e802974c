"""Which service is asked for the record of an identifier."""

from jarvis_core.errors import JarvisError
from jarvis_core.model.identifiers import as_arxiv_id, as_doi, as_pmcid, as_pmid
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.fetch.services import arxiv, biorxiv
from jarvis_pipeline.fetch.services.crossref import crossref_paper
from jarvis_pipeline.fetch.services.doi import doi_paper
from jarvis_pipeline.fetch.services.europepmc import europepmc_paper
from jarvis_pipeline.fetch.services.http import Paper
from jarvis_pipeline.fetch.services.pubmed import pubmed_paper


def find_paper(stage: StageContext, identifier: str) -> Paper:
    doi = as_doi(identifier) or ""
    if arxiv_id := as_arxiv_id(identifier):
        paper = arxiv.arxiv_paper(stage, arxiv_id)
    elif pmid := as_pmid(identifier):
        paper = pubmed_paper(stage, pmid)
    elif pmcid := as_pmcid(identifier):
        paper = europepmc_paper(stage, pmcid)
    elif preprint_doi := biorxiv.unversioned_doi(doi):
        paper = biorxiv.biorxiv_paper(stage, preprint_doi)
    else:
        paper = crossref_paper(stage, doi) or doi_paper(stage, doi)
    if paper is None:
        raise JarvisError("no paper has that identifier. Check it for typos.")
    return paper
