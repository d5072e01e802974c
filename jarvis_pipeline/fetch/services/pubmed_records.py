"""Reading PubMed's XML. Every path is exact, since a record's references have ids and titles of their own."""

import datetime
import re
from dataclasses import replace
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from jarvis_core.errors import JarvisError
from jarvis_core.model.identifiers import as_doi, as_pmcid, canonical_ids
from jarvis_core.model.people import Person, names_of
from jarvis_core.text.names import person_from_parts
from jarvis_core.text.strings import one_line
from jarvis_pipeline import calendar_days
from jarvis_pipeline.fetch.services.http import reading_reply
from jarvis_pipeline.fetch.services.records import bibliography_of, whole_range, without_full_stop
from jarvis_pipeline.store.records import FeedPaper, Metadata

_NOTICES = {"Published Erratum", "Retraction of Publication", "Retraction Notice", "Expression of Concern"}
_RELATED = "MedlineCitation/CommentsCorrectionsList/CommentsCorrections"
# PubMed calls an article an update of its preprint, and a revised review an update of the last one.
_PREPRINT_SERVER = re.compile(r"\w{2,8}Rxiv|ArXiv|Res Sq", re.I)


def parse_records(body: bytes) -> list[FeedPaper]:
    with reading_reply("PubMed"):
        root = ElementTree.fromstring(body)
        if root.tag != "PubmedArticleSet" or root.find("ERROR") is not None:
            raise JarvisError("PubMed sent an error in place of its records. Try again later.")
        return [*map(_article, root.iterfind("PubmedArticle")), *map(_book, root.iterfind("PubmedBookArticle"))]


def _article(record: Element) -> FeedPaper:
    def text(path: str) -> str | None:
        return _text(record, f"MedlineCitation/Article/{path}")

    pmid = _text(record, "MedlineCitation/PMID")
    types = {kind.text for kind in record.iterfind("MedlineCitation/Article/PublicationTypeList/PublicationType")}
    doi = _text(record, "PubmedData/ArticleIdList/ArticleId[@IdType='doi']") or text("ELocationID[@EIdType='doi']")
    pmcid = as_pmcid(_text(record, "PubmedData/ArticleIdList/ArticleId[@IdType='pmc']") or "")
    authors = _people(record, "MedlineCitation/Article/AuthorList/Author")
    metadata = Metadata(
        origin="pubmed",
        title=without_full_stop(text("ArticleTitle") or text("VernacularTitle")),
        authors=names_of(authors),
        people=authors,
        year=_year(text("Journal/JournalIssue/PubDate")),
        abstract=_abstract(record, "MedlineCitation/Article/Abstract/AbstractText"),
        doi=as_doi(doi or ""),
        retracted="Retracted Publication" in types or record.find(f"{_RELATED}[@RefType='RetractionIn']") is not None,
        bibliography=bibliography_of(
            type="article",
            journal=text("Journal/Title"),
            volume=text("Journal/JournalIssue/Volume"),
            number=text("Journal/JournalIssue/Issue"),
            pages=whole_range(text("Pagination/MedlinePgn")),
            pmid=pmid,
            pmcid=pmcid,
        ),
    )
    return replace(
        _paper(record, metadata, "PubmedData"),
        is_published="Preprint" not in types,
        is_notice=not _NOTICES.isdisjoint(types),
        same_as=canonical_ids(pmcid) + _other_versions(record, is_preprint="Preprint" in types),
        cites=_cited(record),
    )


def _book(record: Element) -> FeedPaper:
    def text(path: str) -> str | None:
        return _text(record, f"BookDocument/{path}")

    chapter = text("ArticleTitle")
    authors = _people(record, "BookDocument/AuthorList[@Type='authors']/Author")
    authors = authors or _people(record, "BookDocument/Book/AuthorList[@Type='authors']/Author")
    editors = _people(record, "BookDocument/Book/AuthorList[@Type='editors']/Author")
    metadata = Metadata(
        origin="pubmed",
        title=chapter or text("Book/BookTitle"),
        authors=names_of(authors or editors),
        people=authors,
        editors=editors,
        year=_year(text("ContributionDate") or text("Book/PubDate")),
        abstract=_abstract(record, "BookDocument/Abstract/AbstractText"),
        doi=as_doi(text("ArticleIdList/ArticleId[@IdType='doi']") or ""),
        bibliography=bibliography_of(
            type="incollection" if chapter else "book",
            booktitle=text("Book/BookTitle") if chapter else None,
            publisher=text("Book/Publisher/PublisherName"),
            pmid=text("PMID"),
        ),
    )
    return _paper(record, metadata, "PubmedBookData")


def _paper(record: Element, metadata: Metadata, data_tag: str) -> FeedPaper:
    entered = record.find(f"{data_tag}/History/PubMedPubDate[@PubStatus='entrez']")
    if entered is None:
        day = calendar_days.today_in_utc()
    else:
        day = datetime.date(*(int(entered.findtext(part, "1")) for part in ("Year", "Month", "Day")))
    pmid = int(metadata.field_value("pmid") or "")
    return FeedPaper(id=f"pmid:{pmid}", server="PubMed", day=str(day), metadata=metadata, is_published=True)


def _other_versions(record: Element, *, is_preprint: bool) -> list[str]:
    """The identifiers of an article's preprint, or of a preprint's article."""
    found = []
    for related in record.iterfind(f"{_RELATED}[@RefType='{'UpdateIn' if is_preprint else 'UpdateOf'}']"):
        source = _text(related, "RefSource") or ""
        if is_preprint or _PREPRINT_SERVER.match(source):
            found += [f"pmid:{_text(related, 'PMID')}", *re.findall(r"doi: (\S+)", source)]
    return canonical_ids(*found)


def _cited(record: Element) -> list[str]:
    found = [f"pmid:{pmid.text}" for pmid in record.iterfind(f"{_RELATED}[@RefType='Cites']/PMID")]
    for cited in record.iterfind("PubmedData/ReferenceList//Reference/ArticleIdList/ArticleId"):
        found.append(f"pmid:{cited.text}" if cited.get("IdType") == "pubmed" else cited.text or "")
    return canonical_ids(*found)


def _people(record: Element, path: str) -> list[Person]:
    people = [_person(author) for author in record.iterfind(path) if author.get("ValidYN") != "N"]
    return [person for person in people if person.name]


def _person(author: Element) -> Person:
    if group := _text(author, "CollectiveName"):
        return Person(organisation=group)
    family, given, suffix = (_text(author, part) or "" for part in ("LastName", "ForeName", "Suffix"))
    return person_from_parts(family, given or _text(author, "Initials") or "", suffix)


def _abstract(record: Element, path: str) -> str | None:
    parts = []
    for part in record.iterfind(path):
        label = part.get("Label", "")
        text = _text(part, ".") or ""
        parts.append(f"{label.capitalize()}: {text}" if label and label != "UNLABELLED" else text)
    return " ".join(parts).strip() or None


def _year(date: str | None) -> int | None:
    """A date may be free text, such as `1998 Dec-1999 Jan`."""
    match = re.search(r"\d{4}", date or "")
    return int(match[0]) if match else None


def _text(parent: Element, path: str) -> str | None:
    element = parent.find(path)
    return None if element is None else one_line("".join(element.itertext())) or None
