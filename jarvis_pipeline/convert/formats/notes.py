"""Reading a Markdown or text note."""

import datetime
import re
from dataclasses import replace

from jarvis_core.errors import UnreadableError
from jarvis_core.lists import distinct
from jarvis_core.model.documents import Pair
from jarvis_core.model.identifiers import as_arxiv_id, as_doi
from jarvis_core.privacy.marks import note_mark
from jarvis_core.text.frontmatter import Frontmatter
from jarvis_core.text.markdown import heading_text
from jarvis_core.text.note_blocks import NAMED_KEY, PAPER_KEY, RECORD_KEYS, papers_in_links, papers_in_markers
from jarvis_core.text.notes import Note, as_labels, parse_note
from jarvis_core.text.strings import one_line
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading

EMPTY = "it is empty."
_DATE_KEYS = ("date", "event_date", "published", "created")
_LEADING_KEYS = ("category", "categories", "type", "status", "entity")
_KEYS_LEFT_OUT = {"title", "tags", "tag", "cssclasses", "cssclass", "private", "visibility", "publish", "permalink"}
_HEADER_LENGTH = 300


def read(data: bytes) -> Reading:
    note = parse_note(data)
    papers = _papers_behind(note)
    if not (note.body or note.frontmatter.fields or papers):
        raise UnreadableError(EMPTY)
    frontmatter = _without_the_papers_record(note.frontmatter)
    properties = [Pair(one_line(k), _value(value)) for k, values in frontmatter.fields.items() for value in values]
    date, warnings = _date(frontmatter)
    heading = re.match(r"# +(.*[^\s#]#*)", note.body)
    mark = note_mark(note)
    return Reading(
        text_key=key_of(note.body),
        metadata=[
            _metadata(frontmatter, date),
            Metadata(origin="heading", title=heading_text(heading[1])[:300] if heading else None),
        ],
        warnings=note.warnings + warnings + ([mark.doubt] if mark.doubt else []),
        private=mark.marked,
        note=mark,
        header=_header(properties, note.tags),
        date=date,
        tags=[one_line(tag) for tag in note.tags],
        aliases=_aliases(frontmatter),
        links=[one_line(link) for link in note.links],
        properties=properties + papers,
        texts=[note.body],
    )


def _papers_behind(note: Note) -> list[Pair]:
    """The papers that a literature note is about, and those that the person's part of it names by our links."""
    about = distinct(note.frontmatter.values(PAPER_KEY) + papers_in_markers(note.text))
    named = distinct(papers_in_links(note.body))
    return [Pair(PAPER_KEY, one_line(doc_id)) for doc_id in about] + [Pair(NAMED_KEY, doc_id) for doc_id in named]


def _without_the_papers_record(frontmatter: Frontmatter) -> Frontmatter:
    """A literature note repeats its paper's title and identifiers, which must go on naming the paper alone."""
    if PAPER_KEY not in frontmatter.fields:
        return frontmatter
    fields = {key: values for key, values in frontmatter.fields.items() if key not in (PAPER_KEY, *RECORD_KEYS)}
    aliases = [alias for alias in frontmatter.values("aliases") if alias not in frontmatter.values("title")]
    return replace(frontmatter, fields=fields | {"aliases": aliases})


def _value(value: str) -> str:
    return one_line(as_labels(value))


def _aliases(frontmatter: Frontmatter) -> list[str]:
    """Older vaults list aliases in one unquoted value, with commas between them."""
    aliases = frontmatter.values("aliases", "alias")
    is_list_or_quoted = re.search(r"^alias(es)?:\s*[-\[\"']", frontmatter.raw, re.I | re.M)
    if len(aliases) == 1 and not is_list_or_quoted:
        aliases = aliases[0].split(",")
    return [_value(alias) for alias in aliases]


def _metadata(frontmatter: Frontmatter, date: str | None) -> Metadata:
    def first(*keys: str) -> str:
        return next((_value(value) for value in frontmatter.values(*keys)), "")

    year = re.fullmatch(r"[12]\d{3}", first("year") or (date or "")[:4])
    return Metadata(
        origin="frontmatter",
        title=first("title") or None,
        authors=[_value(name) for name in frontmatter.values("author", "authors")],
        year=int(year[0]) if year else None,
        doi=as_doi(first("doi")),
        arxiv_id=as_arxiv_id(first("arxiv", "arxiv_id")),
    )


def _date(frontmatter: Frontmatter) -> tuple[str | None, list[str]]:
    """The note's date as ISO. 01/02/2024 has two meanings, so it gets a warning instead."""
    for key in _DATE_KEYS:
        for value in (_value(value) for value in frontmatter.values(key)):
            if parts := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", value):
                try:
                    return datetime.date(*map(int, parts.groups())).isoformat(), []
                except ValueError:
                    pass
            if re.search(r"\d\D+\d{1,4}\D+\d|[a-z]{3,}\.? \d", value, re.I):
                return None, [f"`{key}: {value}` is not a date that the filters can use. Write it as YYYY-MM-DD."]
    return None, []


def _header(properties: list[Pair], tags: list[str]) -> str:
    """What kind of record this is, in words. Numbers, dates and URLs tell an embedding nothing."""
    values: dict[str, list[str]] = {key: [] for key in (*_LEADING_KEYS, "tags")} | {"tags": tags}
    for pair in properties:
        if pair.key not in _KEYS_LEFT_OUT and re.search(r"[^\W\d]{2}", pair.value) and "://" not in pair.value:
            values.setdefault(pair.key, []).append(pair.value)
    header = "; ".join(f"{key}: {', '.join(found)}" for key, found in values.items() if found)
    return one_line(header.replace("_", " "))[:_HEADER_LENGTH]
