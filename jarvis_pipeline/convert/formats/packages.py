"""Converting the formats that are zip archives: Word files and e-books."""

import io
import zipfile

from markitdown import DocumentConverter, DocumentConverterResult, StreamInfo

from jarvis_core.errors import UnreadableError

MAX_UNPACKED_BYTES = 2**30


def convert_package(data: bytes, suffix: str, converter: DocumentConverter) -> DocumentConverterResult:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(member.file_size for member in package.infolist()) > MAX_UNPACKED_BYTES:
                raise UnreadableError("it unpacks to more than 1 GB. Split it.")
            if "META-INF/rights.xml" in package.namelist():
                raise UnreadableError("it is encrypted with DRM.")
        return converter.convert(io.BytesIO(data), StreamInfo(extension=suffix))
    except (zipfile.BadZipFile, KeyError, OSError):
        raise UnreadableError(f"it is not a {suffix} file, or is truncated or encrypted. Save it again.") from None
