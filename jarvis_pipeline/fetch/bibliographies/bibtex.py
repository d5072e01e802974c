"""Reading the `.bib` files that Zotero, Better BibTeX, JabRef and Mendeley write."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from pylatexenc.latex2text import LatexNodes2Text

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct
from jarvis_core.model.documents import Pair
from jarvis_core.privacy.marks import fields_say_private
from jarvis_core.text.bib_entries import ENTRY_START, entry_checksums
from jarvis_core.text.notes import decode
from jarvis_core.text.strings import one_line
from jarvis_pipeline.fetch.bibliographies.fields import (
    CUT_SHORT,
    address,
    identifiers_in,
    readable_attachments,
    year_in,
)
from jarvis_pipeline.fetch.bibliographies.file_fields import attachment_paths
from jarvis_pipeline.store.records import Metadata, Reference

MAX_MB = 200
_KEPT = ("journal", "booktitle", "volume", "number", "pages", "publisher", "school", "institution", "edition", "isbn")
_BIBLATEX = {"journaltitle": "journal", "issue": "number"}
_FIELD_LINE = re.compile(r'^[ \t]*([\w-]+)[ \t]*=[ \t]*[{"]([^{}"\n]*)[}"]', re.M)
_LATEX = LatexNodes2Text()
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read_bibtex(path: Path) -> tuple[list[Reference], list[str]]:
    """The references, and a warning for each entry that had to be left out."""
    if path.stat().st_size > MAX_MB * 2**20:
        raise JarvisError(f"it is larger than {MAX_MB} MB. Split it.")
    text, warnings = decode(path.read_bytes())
    warnings = [f"{path}: {warning}" for warning in warnings]
    written = (_with_mark_first(_without_comments(entry)) for entry in ENTRY_START.split(text))
    library = parse_string("".join(written), parse_stack=[])
    checksums = entry_checksums(text)
    strings = {string.key.lower(): string.value for string in library.strings}
    folders = re.findall(r"jabref-meta: fileDirectory[^:]*:(.*?);\s*}", text)
    references: dict[str, Reference] = {}
    for entry in _entries(library.blocks, path, warnings):
        key = f"{path}#{entry.key}"
        while key in references:
            key += "+"
        reference = _reference(key, entry, strings, path, folders)
        references[key] = replace(reference, checksum=checksums.get(entry.key, ""))
    if not references:
        raise JarvisError(" ".join(["it has no BibTeX entries. Export it again as BibTeX or BibLaTeX.", *warnings[:1]]))
    return list(references.values()), warnings


def _entries(blocks: list[model.Block], path: Path, warnings: list[str]) -> Iterator[model.Entry]:
    for block in blocks:
        # A repeated field or citation key is an error to the parser, which keeps the entry all the same.
        entry = getattr(block, "ignore_error_block", None) or block
        if isinstance(entry, model.ParsingFailedBlock):
            entry = _mended(entry.raw or "")
            if entry is None:
                fault = CUT_SHORT if block is blocks[-1] else "left out an entry that is not BibTeX."
                warnings.append(f"{path}, line {(block.start_line or 0) + 1}: {fault}")
                entry = _private_remains(block.raw or "")
        if isinstance(entry, model.Entry):
            yield entry


def _without_comments(entry: str) -> str:
    """Without the `%` comments between an entry's fields, which the parser takes for part of the next field's name."""
    if not re.search(r"(?:^|[,}\"])[ \t]*%", entry, re.M):
        return entry
    kept, depth, quoted, start = [], 0, False, 0
    for mark in re.finditer(r'\\.|[{}"%]', entry):
        if mark.start() < start:
            continue
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and depth == 1
        if mark[0] == "%" and depth == 1 and not quoted and not entry.lower().startswith("@comment"):
            kept.append(entry[start : mark.start()])
            start = f"{entry}\n".index("\n", mark.start())
    return "".join([*kept, entry[start:]])


def _with_mark_first(entry: str) -> str:
    """Repeat a private mark as the first field, where no missing comma or stray brace hides it from the parser."""
    if "priva" not in entry.lower():
        return entry
    if not any(fields_say_private({name.lower(): _labels([value])}) for name, value in _FIELD_LINE.findall(entry)):
        return entry
    return re.sub(r"\A\s*@\w+\s*[{(]\s*[^,\s]+\s*,", r"\g<0> private = {true},", entry)


def _private_remains(raw: str) -> model.Entry | None:
    """An entry that cannot be read, and may be private, still makes its files private."""
    key = re.match(r"@\w+\s*[{(]\s*([^,\s]+)", raw)
    files = re.search(r'\bfile\s*=\s*[{"](.*?)[}"]?,?\s*$', raw, re.I | re.M)
    if not (key and files and "priva" in raw.lower()):
        return None
    return model.Entry("", key[1], [model.Field("file", f"{{{files[1]}}}"), model.Field("private", "{true}")])


def _mended(raw: str) -> model.Entry | None:
    """Exporters leave braces open, as in `{Taylor {{\\&} Francis},`."""

    def closed(line: re.Match[str]) -> str:
        braces = re.sub(r"\\.", "", line[1])
        return line[1] + "}" * (braces.count("{") - braces.count("}")) + ","

    fields = re.sub(r"^(\s*[\w-]+\s*=\s*\{.*\}),[ \t]*$", closed, raw, flags=re.M)
    return next(iter(parse_string(fields, parse_stack=[]).entries), None)


def _reference(key: str, entry: model.Entry, strings: dict[str, str], path: Path, folders: list[str]) -> Reference:
    values: dict[str, list[str]] = defaultdict(list)
    for field in entry.fields:
        values[_BIBLATEX.get(field.key.lower(), field.key.lower())].append(_expanded(str(field.value), strings))

    def raw(*names: str) -> str:
        return next((value for name in names for value in values.get(name, ())), "")

    def verbatim(name: str) -> str:
        return re.sub(r"[{}\\]", "", raw(name)).strip()

    eprint = verbatim("eprint") if verbatim("eprinttype").lower() in ("", "arxiv") else ""
    doi, arxiv_id = identifiers_in(verbatim("doi"), eprint, *map(verbatim, ("arxivid", "url", "journal", "volume")))
    kept = [Pair(name, text) for name in _KEPT if (text := _text(raw(name)))]
    metadata = Metadata(
        origin="bibtex",
        title=": ".join(filter(None, (_text(raw("title")), _text(raw("subtitle"))))) or None,
        authors=_people(raw("author", "editor")),
        year=year_in(raw("year", "date")),
        abstract=_text(raw("abstract")) or None,
        doi=doi,
        arxiv_id=arxiv_id,
        bibliography=[Pair("type", entry.entry_type.lower()), *kept] if entry.entry_type else [],
    )
    return Reference(
        key=key,
        source=address(metadata, verbatim("url"), str(path)),
        metadata=metadata,
        citation_key=entry.key or None,
        tags=[tag.lower() for tag in _listed(f"{raw('keywords')},{raw('mendeley-tags')}")],
        collections=_listed(raw("groups", "mendeley-groups")),
        private=fields_say_private({name: _labels(found) for name, found in values.items()}),
        attachments=readable_attachments(
            [p for field in values["file"] for p in attachment_paths(field, path, folders)]
        ),
    )


def _expanded(value: str, strings: dict[str, str]) -> str:
    """A field without its braces or quotes, with `@string` names filled in and `#` applied."""
    parts, depth, quoted, start = [], 0, False, 0
    for mark in re.finditer(r'\\.|[{}"#]', value) if "#" in value else ():
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            parts.append(value[start : mark.start()].strip())
            start = mark.end()
    parts.append(value[start:].strip())
    return "".join(
        part[1:-1] if part[:1] in '{"' else _expanded(strings[part.lower()], {}) if part.lower() in strings else part
        for part in parts
    )


def _text(latex: str) -> str:
    if "\\" in latex or "$" in latex:
        # Exporters leave `%` and `&` bare, where LaTeX would take a comment and a column.
        try:
            latex = _LATEX.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))
        except (IndexError, KeyError, AttributeError, ValueError, TypeError):
            latex = re.sub(r"\\[A-Za-z]+|[\\{}]", "", latex)
    else:
        latex = re.sub("[{}]", "", latex).replace("---", "—").replace("--", "–").replace("~", " ")
    return unicodedata.normalize("NFC", re.sub("ı(?=[\u0300-\u036f])", "i", one_line(latex)))


def _people(field: str) -> list[str]:
    names = []
    for name in split_multiple_persons_names(field):
        if "family=" in name:
            extended = dict(re.findall(r"(\w+)=([^,]*)", name))
            names.append(_text(" ".join(extended.get(part, "") for part in ("given", "prefix", "family"))))
        elif name != "others":
            parts = parse_single_name_into_parts(name, strict=False)
            names.append(_text(" ".join([*parts.first, *parts.von, *parts.last, *parts.jr])))
    return list(filter(None, names))


def _labels(values: list[str]) -> list[str]:
    """The comma-separated parts of those values that mention privacy, and of short ones such as `true`."""
    return [label for value in values if len(value) < 15 or "priva" in value.lower() for label in _listed(value)]


def _listed(field: str) -> list[str]:
    return distinct(filter(None, (part.strip() for part in re.split("[,;]", _text(field)))))
