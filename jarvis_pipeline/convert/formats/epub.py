"""Reading an e-book."""

import re

from markitdown.converters import EpubConverter

from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.formats.common import reading_of
from jarvis_pipeline.convert.formats.packages import convert_package
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading

# markitdown puts an e-book's metadata before its text, as `**Authors:** …` lines.
_PREFACE = re.compile(r"(?:\*\*\w+:\*\* .*\n?)+")
_FIELD = re.compile(r"\*\*(\w+):\*\* (.*)")


def read(data: bytes) -> Reading:
    result = convert_package(data, ".epub", EpubConverter())  # type: ignore[no-untyped-call]
    found = _PREFACE.match(result.markdown)
    preface = found[0] if found else ""
    fields = dict(_FIELD.findall(preface))
    year = re.match(r"[12]\d{3}", fields.get("Date", ""))
    metadata = Metadata(
        origin="embedded",
        title=one_line(result.title or "") or None,
        authors=[one_line(name) for name in fields.get("Authors", "").split(", ") if name],
        year=int(year[0]) if year else None,
    )
    return reading_of(result.markdown.removeprefix(preface), metadata)
