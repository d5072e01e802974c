"""The quick read of web pages, Word files and e-books."""

import io
import re
import zipfile

from jarvis_core.errors import UnreadableError
from jarvis_core.text.strings import one_line, printable
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading

MAX_UNPACKED_BYTES = 2**30


def read_other(data: bytes, suffix: str) -> Reading:
    if suffix in (".html", ".htm"):
        from jarvis_pipeline.convert.web_pages import read_web_page

        text, metadata = read_web_page(data)
    else:
        text, metadata = _read_package(data, suffix)
    text = printable(re.sub(r"!\[([^\]\n]*)\]\([^)\n]*\)", r"\1", text)).replace("\\_", "_").strip()
    if not text:
        raise UnreadableError("it has no text.")
    heading = re.match(r"# +(.+)", text)
    from_heading = Metadata(origin="heading", title=heading[1].strip("* ") if heading else None)
    return Reading(text_key=key_of(text), metadata=[metadata, from_heading], texts=[text])


def _read_package(data: bytes, suffix: str) -> tuple[str, Metadata]:
    from markitdown import StreamInfo
    from markitdown.converters import DocxConverter, EpubConverter

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(member.file_size for member in package.infolist()) > MAX_UNPACKED_BYTES:
                raise UnreadableError("it unpacks to more than 1 GB. Split it.")
            if "META-INF/rights.xml" in package.namelist():
                raise UnreadableError("it is encrypted with DRM.")
        converter = DocxConverter() if suffix == ".docx" else EpubConverter()  # type: ignore[no-untyped-call]
        result = converter.convert(io.BytesIO(data), StreamInfo(extension=suffix))
    except (zipfile.BadZipFile, KeyError, OSError):
        raise UnreadableError(f"it is not a {suffix} file, or is truncated or encrypted. Save it again.") from None
    # markitdown puts an e-book's metadata before its text, as `**Authors:** …` lines.
    preface = re.match(r"(?:\*\*\w+:\*\* .*\n?)*" if suffix == ".epub" else "", result.markdown)
    assert preface
    fields = dict(re.findall(r"\*\*(\w+):\*\* (.*)", preface[0]))
    year = re.match(r"[12]\d{3}", fields.get("Date", ""))
    return result.markdown[preface.end() :], Metadata(
        origin="embedded",
        title=one_line(result.title or "") or None,
        authors=[one_line(name) for name in fields.get("Authors", "").split(", ") if name],
        year=int(year[0]) if year else None,
    )
