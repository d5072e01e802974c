"""Finding the DOI and the arXiv id in a reference, where a line break may have left a space inside them."""

import re
from urllib.parse import unquote

from jarvis_core.model.identifiers import ARXIV, as_arxiv_id, as_doi, trim_doi

_DOI_START = re.compile(r"(?<!\d)10\. ?\d{4,9} ?/ ?(?=[^\s\"])")
_DOI_PIECE = re.compile(r"[\w.()/:;<>#+\[\]-]+", re.ASCII)
_NOT_DOI = re.compile(r"(?:pmid|pmc|pubmed|epub|arxiv|issn|isbn|https?|www|doi|url)|\[|\(\d{4}\)\W*$", re.I)
_GLUED_ENDING = re.compile(r"(?:[.,;]?(?:pmid|pmcid|https?):|\[[a-z]{3}|\?).*|/(?:full|abstract|pdf|epdf)\.?$", re.I)
_PREPRINT_DOI = re.compile(r"10\.1101/[\d.]*\d(?=v\d)")
_YEAR = re.compile(r"(?:19|20)\d\d[a-z]?\W*")
_ARXIV_NAMED = re.compile(rf"(?:arxiv|corr)[a-z.,:/\[( -]{{0,24}}?({ARXIV})(?!\d)", re.I)
_ARXIV_BARE = re.compile(rf"(?<![\w./-])(?:(?=[a-z])|(?<=\[))({ARXIV})(?!\d)", re.I)
_SPACE_IN_ARXIV_ID = re.compile(r"(?<=\d{4}\.) (?=\d{4})|(?<=\d{4}) (?=\.\d{4})|(?<=[a-z][/-]) | (?=/\d{7})")


def find_doi(text: str) -> str | None:
    text = unquote(text.replace("–", "-").replace("‐", "-"))
    start = _DOI_START.search(text)
    if not start:
        return None
    doi = start[0].replace(" ", "")
    for word in text[start.end() :].split():
        piece = _DOI_PIECE.match(word)
        if not piece or not _continues_doi(doi, word):
            break
        doi += piece[0]
        if piece[0] != word or doi.count(")") > doi.count("("):
            break
    preprint = _PREPRINT_DOI.match(doi)
    return preprint[0] if preprint else as_doi(trim_doi(_GLUED_ENDING.sub("", doi)))


def _continues_doi(doi: str, word: str) -> bool:
    """Whether `word` is the rest of a DOI that was broken at the end of a line."""
    if doi.endswith("/") and doi.count("/") == 1:
        return True
    if _NOT_DOI.match(word) and not (doi[-1] in "-_" and word[0].isdigit()):
        return False
    has_digit = any(map(str.isdigit, word))
    unfinished = not any(map(str.isdigit, doi.partition("/")[2]))
    if doi[-1] in "-_(" or (has_digit and (unfinished or doi[-1] == "/")):
        return True
    if doi[-1] == ".":
        is_rest = has_digit and not _YEAR.fullmatch(word) and word[0].isalnum()
        return is_rest or word.rstrip(".)") == "x"
    if doi[-1] in ",;" or _YEAR.fullmatch(word):
        return False
    return has_digit and (word[0].isdigit() or word[0] in ".-/_" or bool(re.match(r"\(\d\d\)\d", word)))


def find_arxiv_id(text: str) -> str | None:
    """An id of the `1706.03762` kind counts only after the word arXiv or CoRR, or after a square bracket."""
    joined = _SPACE_IN_ARXIV_ID.sub("", text)
    match = _ARXIV_NAMED.search(joined) or _ARXIV_BARE.search(joined)
    return as_arxiv_id(match[1]) if match else None
