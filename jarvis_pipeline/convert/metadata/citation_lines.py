"""Parsing a line in which a paper cites itself, such as `Nat. Prod. Bioprospect. (2017) 7:299–305`."""

import re
import unicodedata

from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.metadata.journal_names import MONTH, journal_name
from jarvis_pipeline.convert.metadata.publication import Publication, page_range

MAX_LENGTH = 300
_YEAR = r"(?P<year>(?:19|20)[0-9]{2})"
_VOLUME = r"(?P<volume>[1-9][0-9]{0,3})"
_NUMBER = r"(?P<number>[0-9]{1,4}(?:[-/][0-9]{1,2})?)"
_ISSUE = rf"(?: ?\({_NUMBER}\))?"
_PAGES = (
    r"(?:pp?\. ?)?(?P<first>[A-Za-z]{0,5}[0-9]+(?:[A-Z]{2}[0-9]+)?)(?: ?- ?(?P<last>[A-Za-z]?[0-9]+))?"
    r"(?![\w/]|\.[0-9]| of [0-9]| pages)"
)
# The forms of the numbers that follow a journal's name, each tried in turn.
_FORMS = tuple(
    re.compile(rf"(?<![\w./-]){form}")
    for form in (
        rf"\({_YEAR}\),? {_VOLUME}:{_NUMBER}, {_PAGES}",  # (2014), 26:1, 147-154
        rf"\({_YEAR}\) {_VOLUME}:{_NUMBER} ?\((?=e){_PAGES}\)",  # (2017) 96:45(e8234)
        rf"\({_YEAR}\)\. (?P<volume>[A-F]?[0-9]{{1,3}}), {_PAGES}",  # (2011). E67, o1234-o1235
        rf"{_YEAR}:(?P<volume>[1-9][0-9]?)(?: (?=[0-9]+ ?-){_PAGES}|$)",  # 2015:10 1234-1245
        rf"{_VOLUME}, {_NUMBER}, {_PAGES} \({_YEAR}\)",  # 38, 2, 123-130 (2015)
        rf"\({_YEAR}\)[,;]? ?{_VOLUME}{_ISSUE} ?[:,] ?{_PAGES}",  # (2015) 16:413
        rf"{_YEAR}(?: {MONTH}(?: [0-9]+)?)?[;,. ] ?{_VOLUME}{_ISSUE} ?[:,] ?{_PAGES}",  # 2017;16(2):160-173
        rf"{_VOLUME}{_ISSUE},? \({_YEAR}\)[,:]? (?:no\. [0-9]+, )?{_PAGES}",  # 12 (2019) 1-9
        rf"{_VOLUME}:{_NUMBER}, (?![0-9]{{4}}\b(?!-)){_PAGES}",  # 24:3-4, 175-184
        rf"{_VOLUME}{_ISSUE} ?[:,] ?{_PAGES}(?:,? \(?(?:{MONTH} (?:[0-9]+, )?)?{_YEAR}\b)",  # 98, 045103 (2018)
        rf"{_VOLUME} ?\({_NUMBER}\) ?[:,]? ?{_PAGES}",  # 13(3): e0193451
        rf"{_VOLUME} ?: ?{_PAGES}",  # 6:19235
        rf"{_VOLUME}, (?=[A-Z]?[0-9]+-[A-Z]?[0-9]){_PAGES}",  # 12, 345-356
        rf"{_YEAR}, {_VOLUME}{_ISSUE}$",  # 2014, 14
    )
)
_LABELLED_VOLUME = re.compile(rf"\bvol(?:ume)?\b\.? ?{_VOLUME}\b(?!/|\.[0-9]){_ISSUE}", re.I)
_LABELLED_NUMBER = re.compile(rf"\b(?:no|nr|iss|issue|number)\b\.? ?{_NUMBER}\b", re.I)
_LABELLED_PAGES = re.compile(
    r"(?:\b(?:pp\b\.?|[Pp]ages|Article(?: ID| number| no\.)?:?) ?|"
    rf"[ ,:|](?=e[0-9]|[A-Z]?[0-9]+ ?- ?[A-Z]?[0-9])){_PAGES}"
)
_LEADING_PAGES = re.compile(r"(?P<pages>[0-9]+-[0-9]+) (?P<rest>[A-Z].*\bVol\. ?[0-9].*)")
_DATE = re.compile(rf"(?:\b[0-9]{{1,2}} )?\b{MONTH}(?:[-/]{MONTH})?(?: [0-9]{{1,2}},)?,? {_YEAR}\b", re.I)
_LINK = re.compile(r"(?:https?://|www\.)\S+|\b(?:doi:? ?)?10\.[0-9]{4,}/\S+|\b[\w.]+\.(?:org|com)\b\S*|\bdoi\b:?", re.I)
_ISSN = re.compile(r"\b[ep]?-?ISSN\b[^0-9]{0,12}[0-9]{4}-[0-9]{3}[0-9X]", re.I)


def parse_citation(line: str) -> Publication | None:
    """The journal, volume, issue, pages and year in a line, or None unless it has a volume.

    The journal is None if the line names none. A line with other words before its numbers is no citation.
    """
    text = plain_line(line)
    if len(text) > MAX_LENGTH:
        return None
    if leading := _LEADING_PAGES.fullmatch(text):
        text = f"{leading['rest']}, {leading['pages']}"
    if volume := _LABELLED_VOLUME.search(text):
        return _parse_labelled(text, volume)
    for form in _FORMS:
        if match := form.search(text):
            found = _publication(text[: match.start()], match.groupdict())
            is_bare = match.start() == 0 and found and found.year and found.number
            if found and (found.journal or is_bare):
                return found
    return None


def plain_line(line: str) -> str:
    """The line with plain dashes and spaces, and with a bar in place of each link, DOI and ISSN."""
    text = re.sub("[\u2010-\u2015\u2212]", "-", one_line(unicodedata.normalize("NFKC", line)))
    text = re.sub("[\u00ad\u200b\ufeff]", "", text)
    return _LINK.sub("|", _ISSN.sub("|", re.sub("[•·]", "|", text))).strip(" |;,")


def _parse_labelled(text: str, volume: re.Match[str]) -> Publication | None:
    """Parse a line that names its numbers, such as `Iran J Basic Med Sci, Vol. 21, No. 10, Oct 2018`."""
    fields = volume.groupdict()
    after = text[volume.end() :]
    if number := _LABELLED_NUMBER.search(after):
        fields["number"] = number["number"]
        after = after[: number.start()] + after[number.end() :]
    if pages := _LABELLED_PAGES.search(_DATE.sub("", after)):
        fields |= pages.groupdict()
        after = after.replace(pages[0], "")
    before = text[: volume.start()]
    if year := re.search(rf"\b{_YEAR}\b", f"{before} {after}"):
        fields["year"] = year["year"]
    return _publication(re.sub(rf"\(?\b{_YEAR}\b\)?", "|", _DATE.sub("|", before)), fields)


def _publication(before: str, fields: dict[str, str | None]) -> Publication | None:
    """The publication with these numbers. `before` is the text in front of them, which ends in the journal's name."""
    parts = [part for part in before.split("|") if re.search(r"[^\W\d]", part)]
    journal = journal_name(parts[-1]) if parts else None
    pages = page_range(fields.get("first"), fields.get("last"))
    first, _, last = (pages or "").partition("-")
    runs_backwards = first.isdecimal() and last.isdecimal() and int(last) < int(first)
    if (parts and not journal) or runs_backwards:
        return None
    year = fields.get("year")
    return Publication(
        journal=journal,
        volume=fields["volume"],
        number=fields.get("number"),
        pages=pages,
        year=int(year) if year else None,
    )
