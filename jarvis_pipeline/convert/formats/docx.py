"""Reading a Word file."""

from markitdown.converters import DocxConverter

from jarvis_core.text.strings import one_line
from jarvis_pipeline.convert.formats.common import reading_of
from jarvis_pipeline.convert.formats.packages import convert_package
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading


def read(data: bytes) -> Reading:
    result = convert_package(data, ".docx", DocxConverter())  # type: ignore[no-untyped-call]
    return reading_of(result.markdown, Metadata(origin="embedded", title=one_line(result.title or "") or None))
