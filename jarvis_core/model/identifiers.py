"""DOIs, arXiv ids and PubMed's ids, in the forms that people paste."""

import re
from urllib.parse import quote, unquote

from jarvis_core.lists import distinct

DOI = r"10\.\d{4,9}/[^\s\"]+"
_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|astro-ph|chao-dyn|chem-ph|cmp-lg|comp-gas|cond-mat|cs|dg-ga|funct-an|gr-qc|hep-ex|"
    "hep-lat|hep-ph|hep-th|math-ph|math|mtrl-th|nlin|nucl-ex|nucl-th|patt-sol|physics|q-alg|q-bio|quant-ph|solv-int|"
    "supr-con"
)
ARXIV = rf"(?:\d\d(?:0[1-9]|1[0-2])\.\d{{4,5}}|(?:{_ARCHIVES})(?:\.[a-z-]{{2,9}})?/\d{{7}})(?:v\d+)?"

_DOI = re.compile(rf"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:?\s*)?({DOI})", re.I)
_PREPRINT_URL = re.compile(r"(?:https?://)?(?:www\.)?(?:bio|med)rxiv\.org/content/(10\.\d+/[\d.]*\d)\S*", re.I)
_ARXIV = re.compile(
    rf"(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/|arxiv:?\s*)?({ARXIV})(?:\.pdf)?/?(?:[?#]\S*)?", re.I
)
_PMID = re.compile(
    r"(?:pmid:?\s*|(?:https?://)?(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov/pubmed)/)"
    r"0*([1-9]\d{0,8})/?(?:[?#]\S*)?",
    re.I | re.A,
)
_PMCID = re.compile(
    r"(?:pmcid:?\s*|(?:https?://)?[\w.]*(?:ncbi\.nlm\.nih\.gov|europepmc\.org)/(?:pmc/)?articles?/(?:pmc/)?)?"
    r"pmc ?(\d{1,9})(?:\.\d+)?(?:[/?#]\S*)?",
    re.I | re.A,
)
_AFTER_DOI = re.compile(r"(?:/(?:full|abstract|pdf|epdf|fulltext|meta|html))+$|\.pdf$|/$")
# Oxford's addresses end in the number of the article.
_OXFORD_NUMBER = re.compile(r"^(10\.1093/\w+/[^/]*[a-z][^/]*)/\d+$")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_AROUND_A_PASTE = re.compile(r"^<|>$|^doi:?\s*(?=https?://)|\s*\[[\w.-]+\]$|(?<=\d)[.,;]$", re.I)
_AFTER_A_RESOLVERS_PATH = re.compile(r"(?<=doi\.org/)([^?#]+?)/?(?:[?#].*)?$", re.I)
_ARXIV_DOI = "10.48550/arxiv."
_OPENING_BRACKETS = {")": "(", "]": "[", ">": "<", "}": "{"}


def trim_doi(doi: str) -> str:
    """Drop the punctuation of the sentence around a DOI. Brackets that it opened itself are part of it."""
    while doi[-1] in ".,;:'”’" or _ends_in_unopened_bracket(doi):
        doi = doi[:-1]
    return doi


def _ends_in_unopened_bracket(text: str) -> bool:
    closing = text[-1]
    opening = _OPENING_BRACKETS.get(closing)
    return opening is not None and text.count(opening) < text.count(closing)


def as_doi(text: str) -> str | None:
    """The DOI that the whole of `text` is: bare, after `doi:`, or as a URL."""
    match = _PREPRINT_URL.fullmatch(text.strip()) or _DOI.fullmatch(unquote(text.strip()))
    return trim_doi(match[1]) if match else None


def as_arxiv_id(text: str) -> str | None:
    """The arXiv id that the whole of `text` is: bare, after `arXiv:`, as a URL or as arXiv's DOI."""
    doi = as_doi(text) or ""
    written = doi[len(_ARXIV_DOI) :] if doi.lower().startswith(_ARXIV_DOI) else text.strip()
    match = _ARXIV.fullmatch(written)
    # The subject class in `math.GT/0309136` is not part of the id.
    return re.sub(r"\.[a-z-]+/", "/", match[1].lower()) if match else None


def as_pmid(text: str) -> str | None:
    """The digits of the PubMed id that the whole of `text` is: after `PMID:`, or as a URL."""
    match = _PMID.fullmatch(text.strip())
    return match[1] if match else None


def as_pmcid(text: str) -> str | None:
    """The PubMed Central id that the whole of `text` is: as `PMC123`, after `PMCID:`, or as a URL."""
    match = _PMCID.fullmatch(text.strip())
    return f"PMC{match[1]}" if match else None


def unversioned(arxiv_id: str) -> str:
    return re.sub(r"v\d+$", "", arxiv_id)


def arxiv_version(arxiv_id: str | None) -> int:
    match = re.search(r"v(\d+)$", arxiv_id or "")
    return int(match[1]) if match else 0


def canonical(text: str) -> str | None:
    """One spelling for all the ways to write an identifier. A PubMed id's is `pmid:123`, and a PMCID's `pmc123`."""
    if arxiv_id := as_arxiv_id(text):
        return unversioned(arxiv_id)
    if pmid := as_pmid(text):
        return f"pmid:{pmid}"
    identifier = as_doi(text) or as_pmcid(text)
    return identifier.lower() if identifier else None


def canonical_ids(*identifiers: str | None) -> list[str]:
    """The distinct canonical spellings of those values that are identifiers."""
    spellings = [canonical(text) for text in identifiers if text]
    return distinct(spelling for spelling in spellings if spelling)


def doi_in_url(url: str) -> str | None:
    """The DOI in the address of a publisher's page."""
    in_path = re.search(DOI, unquote(url.partition("?")[0].partition("#")[0]))
    if not in_path:
        return None
    if _PREPRINT_URL.fullmatch(url):
        return as_doi(url)
    return trim_doi(_OXFORD_NUMBER.sub(r"\1", _AFTER_DOI.sub("", in_path[0])))


def as_pasted(typed: str) -> str:
    """An identifier without what comes along from a mail or a web page. Any other text stays as it is."""
    bare = _AFTER_A_RESOLVERS_PATH.sub(r"\1", _AROUND_A_PASTE.sub("", _INVISIBLE.sub("", typed).strip()))
    return bare if canonical(bare) or bare.isdecimal() else typed


def canonical_or_pmid(typed: str) -> str | None:
    """As `canonical`, for what a person typed to name a paper. There, a bare number is a PubMed id."""
    bare = as_pasted(typed)
    return canonical(bare) or canonical(f"pmid:{bare.strip()}")


def is_feed_id(text: str) -> bool:
    """Whether it is the id that the digest gives a paper that has no identifier."""
    return re.fullmatch(r"rss:[0-9a-f]+|openalex:W\d+", text) is not None


def url_of(identifier: str) -> str:
    """The web page of the work with this canonical identifier."""
    if pmid := as_pmid(identifier):
        return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"
    if pmcid := as_pmcid(identifier):
        return f"https://pmc.ncbi.nlm.nih.gov/articles/{pmcid}/"
    return f"https://arxiv.org/abs/{identifier}" if as_arxiv_id(identifier) else f"https://doi.org/{quote(identifier)}"
