"""Reading the `.bib` files that Zotero, Better BibTeX, JabRef and Mendeley write."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from jarvis_core.errors import JarvisError
from jarvis_core.lists import distinct
from jarvis_core.privacy.marks import fields_say_private
from jarvis_core.text.bib_entries import ENTRY_START, entry_checksums
from jarvis_pipeline.fetch.bibliographies.bibtex_metadata import metadata_of, verbatim
from jarvis_pipeline.fetch.bibliographies.fields import CUT_SHORT, address, bibliography_text, readable_attachments
from jarvis_pipeline.fetch.bibliographies.file_fields import attachment_paths
from jarvis_pipeline.fetch.bibliographies.inheritance import Inheritance, WrittenEntry
from jarvis_pipeline.fetch.bibliographies.latex import macros_defined_in, plain_text
from jarvis_pipeline.store.records import Reference

_FIELD_LINE = re.compile(r'^[ \t]*([\w-]+)[ \t]*=[ \t]*[{"]([^{}"\n]*)[}"]', re.M)
_DEPTH_CHANGE = {"{": 1, "}": -1}
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read_bibtex(path: Path) -> tuple[list[Reference], list[str]]:
    """The references, and a warning for each entry that had to be left out."""
    text, warnings = bibliography_text(path)
    written = (_with_private_mark_first(_without_comments(entry)) for entry in ENTRY_START.split(text))
    library = parse_string("".join(written), parse_stack=[])
    checksums = entry_checksums(text)
    strings = {string.key.lower(): string.value for string in library.strings}
    folders = re.findall(r"jabref-meta: fileDirectory[^:]*:(.*?);\s*}", text)
    own_macros = macros_defined_in("".join(preamble.value for preamble in library.preambles))
    entries = [_written_entry(entry, strings) for entry in _entries(library.blocks, path, warnings)]
    inheritance = Inheritance(entries)
    references: dict[str, Reference] = {}
    for entry in entries:
        if entry.type == "xdata":
            continue
        key = f"{path}#{entry.key}"
        while key in references:
            key += "+"
        reference = _reference(key, inheritance.completed(entry), own_macros, path, folders)
        references[key] = replace(reference, checksum=checksums.get(entry.key, ""))
    if not references:
        raise JarvisError(" ".join(["it has no BibTeX entries. Export it again as BibTeX or BibLaTeX.", *warnings[:1]]))
    return list(references.values()), warnings


def _entries(blocks: list[model.Block], path: Path, warnings: list[str]) -> Iterator[model.Entry]:
    for block in blocks:
        # A repeated field or citation key is an error to the parser, which keeps the entry all the same.
        entry = getattr(block, "ignore_error_block", None) or block
        if isinstance(entry, model.ParsingFailedBlock):
            entry = _with_braces_closed(entry.raw or "")
            if entry is None:
                fault = CUT_SHORT if block is blocks[-1] else "left out an entry that is not BibTeX."
                warnings.append(f"{path}, line {(block.start_line or 0) + 1}: {fault}")
                entry = _private_stub(block.raw or "")
        if isinstance(entry, model.Entry):
            yield entry


def _without_comments(entry: str) -> str:
    """Remove the `%` comments between an entry's fields, which the parser takes for part of the next field's name."""
    if not re.search(r"(?:^|[,}\"])[ \t]*%", entry, re.M):
        return entry
    kept = []
    depth = 0
    quoted = False
    start = 0
    for token in re.finditer(r'\\.|[{}"%]', entry):
        if token.start() < start:
            continue
        depth += _DEPTH_CHANGE.get(token[0], 0)
        if token[0] == '"' and depth == 1:
            quoted = not quoted
        if token[0] == "%" and depth == 1 and not quoted and not entry.lower().startswith("@comment"):
            kept.append(entry[start : token.start()])
            start = f"{entry}\n".index("\n", token.start())
    return "".join([*kept, entry[start:]])


def _with_private_mark_first(entry: str) -> str:
    """Repeat a private mark as the first field, where no missing comma or stray brace hides it from the parser."""
    if "priva" not in entry.lower():
        return entry
    if not any(
        fields_say_private({name.lower(): _privacy_labels([value])}) for name, value in _FIELD_LINE.findall(entry)
    ):
        return entry
    return re.sub(r"\A\s*@\w+\s*[{(]\s*[^,\s]+\s*,", r"\g<0> private = {true},", entry)


def _private_stub(raw: str) -> model.Entry | None:
    """For an unreadable entry that may be private, make one that only marks its files as private."""
    key = re.match(r"@\w+\s*[{(]\s*([^,\s]+)", raw)
    files = re.search(r'\bfile\s*=\s*[{"](.*?)[}"]?,?\s*$', raw, re.I | re.M)
    if not (key and files and "priva" in raw.lower()):
        return None
    return model.Entry("", key[1], [model.Field("file", f"{{{files[1]}}}"), model.Field("private", "{true}")])


def _with_braces_closed(raw: str) -> model.Entry | None:
    """Parse an entry again with each field's braces closed. Exporters leave some open: `{Taylor {{\\&} Francis},`."""

    def closed(line: re.Match[str]) -> str:
        braces = re.sub(r"\\.", "", line[1])
        return line[1] + "}" * (braces.count("{") - braces.count("}")) + ","

    fields = re.sub(r"^(\s*[\w-]+\s*=\s*\{.*\}),[ \t]*$", closed, raw, flags=re.M)
    return next(iter(parse_string(fields, parse_stack=[]).entries), None)


def _written_entry(entry: model.Entry, strings: dict[str, str]) -> WrittenEntry:
    values: dict[str, list[str]] = defaultdict(list)
    for field in entry.fields:
        values[field.key.lower()].append(_expanded(str(field.value), strings))
    return WrittenEntry(
        key=entry.key,
        type=entry.entry_type.lower(),
        fields={name: found[0] for name, found in values.items()},
        files=values.get("file", []),
        private=fields_say_private({name: _privacy_labels(found) for name, found in values.items()}),
    )


def _reference(key: str, entry: WrittenEntry, own_macros: frozenset[str], path: Path, folders: list[str]) -> Reference:
    metadata = metadata_of(entry, own_macros)
    files = [file for field in entry.files for file in attachment_paths(field, path, folders)]
    keywords = ",".join(entry.fields.get(name, "") for name in ("keywords", "mendeley-tags"))
    return Reference(
        key=key,
        source=address(metadata, verbatim(entry, "url"), str(path)),
        metadata=metadata,
        citation_key=entry.key or None,
        tags=[tag.lower() for tag in _split_list(keywords)],
        collections=_split_list(entry.fields.get("groups") or entry.fields.get("mendeley-groups", "")),
        private=entry.private,
        attachments=readable_attachments(files),
    )


def _expanded(value: str, strings: dict[str, str]) -> str:
    """A field without its braces or quotes, with `@string` names filled in and `#` applied."""
    texts = []
    for part in _concatenated_parts(value):
        if part.startswith(("{", '"')) or not part:
            texts.append(part[1:-1])
        elif part.lower() in strings:
            texts.append(_expanded(strings[part.lower()], {}))
        else:
            texts.append(part)
    return "".join(texts)


def _concatenated_parts(value: str) -> list[str]:
    """Split a field at each `#` that is outside braces and quotes."""
    if "#" not in value:
        return [value.strip()]
    parts = []
    depth = 0
    quoted = False
    start = 0
    for token in re.finditer(r'\\.|[{}"#]', value):
        depth += _DEPTH_CHANGE.get(token[0], 0)
        if token[0] == '"' and not depth:
            quoted = not quoted
        if token[0] == "#" and not depth and not quoted:
            parts.append(value[start : token.start()].strip())
            start = token.end()
    return [*parts, value[start:].strip()]


def _privacy_labels(values: list[str]) -> list[str]:
    """The comma-separated parts of those values that mention privacy, and of short ones such as `true`."""
    return [label for value in values if len(value) < 15 or "priva" in value.lower() for label in _split_list(value)]


def _split_list(field: str) -> list[str]:
    return distinct(filter(None, (part.strip() for part in re.split("[,;]", plain_text(field)))))
