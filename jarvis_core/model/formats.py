"""Every file format that the library reads. Scanning, `add`, imports and the privacy gate all go by this list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileFormat:
    reader: str
    """The module in `jarvis_pipeline/convert/formats` whose `read` turns a file's bytes into a `Reading`."""
    suffixes: tuple[str, ...]
    """In lower case, with the dot. A download is stored under the first."""
    media_type: str | None = None
    """A part of the `Content-Type` by which a download is recognised. The first format that matches is taken."""
    in_folders: bool = False
    """Whether a sync takes it from a folder. Any format can be added by name, or attached to a reference."""
    is_note: bool = False
    """Whether such a file is a note, which keeps its id when it is edited. Any other is a paper."""
    is_text: bool = False
    """Whether the bytes are text. A download then keeps its encoding, and a file has the lower size limit."""
    version: int = 1
    """Raise it to read these files again. What was made from text that comes out the same is kept."""

    def key_ending(self, suffix: str) -> str:
        """What follows the hash of a file's bytes in the key of its reading."""
        return suffix if self.version == 1 else f".{self.version}{suffix}"


_NOTES_VERSION = 2
FORMATS = (
    FileFormat("pdf", (".pdf",), "pdf", in_folders=True, version=2),
    FileFormat("html", (".html", ".htm"), "html", is_text=True, version=2),
    FileFormat("docx", (".docx",), "wordprocessingml", is_note=True),
    FileFormat("epub", (".epub",), "epub"),
    FileFormat("notes", (".md", ".markdown"), in_folders=True, is_note=True, is_text=True, version=_NOTES_VERSION),
    FileFormat("notes", (".txt",), "text/", is_note=True, is_text=True, version=_NOTES_VERSION),
)

_BY_SUFFIX = {suffix: file_format for file_format in FORMATS for suffix in file_format.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)
FOLDER_SUFFIXES = tuple(suffix for suffix in SUFFIXES if _BY_SUFFIX[suffix].in_folders)
NOTE_SUFFIXES = tuple(suffix for suffix in SUFFIXES if _BY_SUFFIX[suffix].is_note)
MARKDOWN_SUFFIXES = tuple(suffix for suffix in SUFFIXES if _BY_SUFFIX[suffix].reader == "notes")
"""The files that are read as Markdown, so that their frontmatter or a tag can mark them private."""


def suffix_of(path: str) -> str:
    return path[path.rfind(".") :].lower()


def format_of(path: str) -> FileFormat:
    """The format of a file, or of a reading's key, that ends in one of `SUFFIXES`."""
    return _BY_SUFFIX[suffix_of(path)]


def format_of_media_type(content_type: str) -> FileFormat | None:
    return next((found for found in FORMATS if found.media_type and found.media_type in content_type), None)
