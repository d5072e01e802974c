"""The words and shapes by which headings, labels and references are recognised."""

import re
from dataclasses import dataclass

from jarvis_core.text.strings import fold
from jarvis_pipeline.convert.printed.raised import LOWER, RAISE
from jarvis_pipeline.convert.printed.rows import Row

YEAR = re.compile(r"(?<![\d/])(?:1[6-9]|20)\d\d(?![\d/])")
SAME_AUTHORS = re.compile(r"[—–_-]{2,}|—|[.,] (?:\(?(?:19|20)\d\d|and )|\((?:19|20)\d\d[a-z]?\): ")
"""How an entry opens when a rule stands for the authors of the one before. A rule that is drawn leaves no text."""
PARTICLES = frozenset("van von der den de del della di da das dos do du la le el al ten ter bin ben y zu".split())  # noqa: SIM905

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_SECTION_NUMBER = re.compile(r"^(?:[IVX]+|[A-Z])\.\s+|^[IVX]{2,}\s+")
_LIST_HEADING = re.compile(
    r"(?:supplementa(?:ry|l)|additional|methods?(?:only)?|online|selected|select|main|appendix|si|listof|cited|chapter)?"
    r"(?:(?:(?:foot|end)?notesand)?references?(?:list|cited|and(?:foot|end)?notes?|and(?:further|recommended)reading"
    r"|andlinks|andbibliography|formethods|methods)?|bibliography|literature(?:cited)?|workscited|citedworks"
    r"|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|referenzen|bibliogra(?:ph|f)i[ea]|literatura(?:citada)?"
    r"|referencias(?:bibliograficas)?|referencesbibliographiques|riferimentibibliografici|referenties|referenser"
    r"|kaynak(?:lar|ca)|daftarpustaka|(?:список)?литератур[аы]|参考文献|引用文献|참고문헌)"
)
_OTHER_HEADING = re.compile(
    r"(?i:appendix|appendices|acknowledge?ments?|supplementa(?:ry|l) (?:material|information|data|figure|table|file)s?"
    r"|supporting information|figure (?:legends|captions)|(?:authors?.{0,2} )contributions?|competing interests?"
    r"|conflicts? of interests?|author biograph\w+|biograph\w+|about the authors?|additional information|funding"
    r"|data availability|figures|tables|index)(?:$|[:.]| [A-Z\d]\b)"
)
_NOTICE = re.compile(
    r"©|(?i:publisher.s note|disclaimer|how to cite|(?:please )?cite this (?:article|paper)|submit your|copyright\b"
    r"|open access this|this (?:article|work) is licensed|ready to submit|(?:manuscript )?received:? (?:\d|\w+ \d))"
)
_LABEL = re.compile(
    rf"{RAISE}\[?(?P<raised>\d{{1,4}})[.)\]]?{LOWER}|\[ ?(?P<bracket>\d{{1,4}}) ?\]\.?"
    r"|\((?P<parenthesis>\d{1,3})\)\.?"
    r"|(?P<dot>\d{1,4}) ?[.)](?!\d)|(?P<bare>\d{1,4})(?= |[A-Z][a-z.]|$)|\[(?P<key>[^\W\d][^\[\]]{1,30})\](?= )"
)
_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_NAME = rf"(?:(?:{'|'.join(sorted(PARTICLES))})[ -]|d[’'])*{_CAPITAL}(?:[^\W\d_]|[-‐’'´`¨ˆ˜ˇ¸\u0300-\u036f]){{1,30}}"
_AUTHOR = re.compile(
    rf"(?:{_NAME} ){{0,4}}{_NAME},? (?:{_CAPITAL}[-‐]?){{1,4}}(?:[.,:;]| \(| \d| et al| and | &|$)"  # Curie, M.
    rf"|(?:{_CAPITAL}\.[ -]?){{1,4}}{_NAME}"  # M. Curie
    rf"|{_NAME}, {_NAME}(?: {_NAME}| {_CAPITAL}\b)?(?:[.,;]| \(| and )"  # Curie, Marie.
    rf"|{_NAME}(?: {_NAME}| {_CAPITAL}\.?){{1,3}}(?:[.,] (?:{_CAPITAL}|and )| and {_CAPITAL}|,? et al)"  # Marie Curie,
    rf"|{_NAME}[^\d.]{{0,90}}(?:\. \(?| \(|, )(?:19|20)\d\d[a-z]?[).]"  # Radium Institute (1921)
)
_SHORT_CITATION = re.compile(
    r"\b[^\W\d_]{3,30}(?: et al\.?| (?:and|&) [^\W\d_]{3,30})?,? \(?(?:19|20)\d\d[a-z]?\)?[,;]? ?"
)
_UNDATED = re.compile(r"https?:|www\.|\bdoi\b|in press|forthcoming|\bn\.d\.|submitted|unpublished|arxiv", re.I)
_PROSE = re.compile(r"\b(?:we|our|is|are|was|were|has|have|been|that|which|this|these|she|he|his|her)\b", re.I)


@dataclass(frozen=True)
class Label:
    """What stands before an entry: `[12]`, `12.` or `[Knu84]`."""

    style: str
    value: str
    length: int
    """How many characters of the row's marked text it takes."""


def label_of(row: Row) -> Label | None:
    found = _LABEL.match(row.marked_text)
    if not found or not found.lastgroup:
        return None
    return Label(found.lastgroup, found[found.lastgroup], found.end())


def is_list_heading(row: Row) -> bool:
    if len(row.text) > 60 or row.text[0].islower() or row.text[-1] in ".,;)]":
        return False
    return bool(_LIST_HEADING.fullmatch(_NOT_LETTERS.sub("", fold(_SECTION_NUMBER.sub("", row.text)))))


def is_other_heading(row: Row) -> bool:
    """Whether the row opens a section that commonly follows the references."""
    return not row.text[0].islower() and bool(_OTHER_HEADING.match(row.text))


def is_notice(row: Row) -> bool:
    """Whether the row opens a publisher's notice."""
    return not row.text[0].islower() and bool(_NOTICE.match(row.text))


def starts_with_author(text: str) -> bool:
    return bool(_AUTHOR.match(text[:150]) or SAME_AUTHORS.match(text))


def is_dated(text: str) -> bool:
    """Whether the text has a year, or what a reference has instead of one."""
    return bool(YEAR.search(text) or _UNDATED.search(text))


def is_prose(text: str) -> bool:
    verbs_and_pronouns = len(_PROSE.findall(text))
    return verbs_and_pronouns >= 4 or (verbs_and_pronouns == 3 and len(text) < 200)


def is_typical_reference(text: str) -> bool:
    """A table's column of short citations, such as `Curie et al. (1903)`, does not count."""
    if not starts_with_author(text) or not is_dated(text) or is_prose(text):
        return False
    rest = _SHORT_CITATION.sub("", text[:600])
    return len(rest) >= max(15, 0.3 * len(text[:600]))
