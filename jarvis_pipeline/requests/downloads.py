"""Keeping a download in the library's own folder."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import write_bytes
from jarvis_core.model.formats import FileFormat, format_of, format_of_media_type
from jarvis_core.text.strings import squash, words
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.quick_read import read_one
from jarvis_pipeline.fetch.services.http import Reply
from jarvis_pipeline.store.records import Metadata
from jarvis_pipeline.store.tables.readings import Reading

_OPENING_PAGES = 3
_SHARE_OF_TITLE = 0.7


@dataclass(frozen=True)
class Download:
    file_name: str
    """Its name in `user/downloads`."""
    title: str | None
    is_doubtful: bool = False
    """Whether it shows neither the title nor the DOI that were expected."""


def keep_download(
    stage: StageContext, reply: Reply, *, only_pdf: bool = False, expected: Metadata | None = None
) -> Download:
    """Store a reply under a name made from its title and content, once it has proved readable.

    With `expected`, one that prints another paper's identifier and lacks that title is refused.
    """
    file_format = format_of(".pdf") if only_pdf else _format_of_reply(reply)
    suffix = file_format.suffixes[0]
    body = reply.as_utf8() if file_format.is_text else reply.body
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        copy = Path(scratch, f"download{suffix}")
        copy.write_bytes(body)
        reading = read_one(stage, str(copy))
    is_doubtful = expected is not None and not _may_be(expected, reading)
    if is_doubtful and any(found.doi or found.arxiv_id for found in reading.metadata):
        raise JarvisError(f"it is another paper, “{reading.title}”.")
    title_words = re.findall(r"[A-Za-z0-9]+", reading.title or reply.requested.rpartition("/")[2])
    slug = "-".join(title_words)[:60] or "download"
    file_name = f"{slug}-{reading.key[:8]}{suffix}"
    write_bytes(stage.home.user / "downloads" / file_name, body)
    return Download(file_name, reading.title, is_doubtful)


def _may_be(expected: Metadata, reading: Reading) -> bool:
    """Whether the opening pages have the work's DOI or most words of its title, which a preprint's may differ from."""
    opening = squash(" ".join(reading.texts[:_OPENING_PAGES]))
    if not opening or (expected.doi and squash(expected.doi) in opening):
        return True
    title_words = [word for word in words(expected.title or "") if len(word) > 3]
    return sum(word in opening for word in title_words) >= _SHARE_OF_TITLE * len(title_words)


def _format_of_reply(reply: Reply) -> FileFormat:
    if b"%PDF-" in reply.body[:1024]:
        return format_of(".pdf")
    file_format = format_of_media_type(reply.content_type)
    if file_format is None:
        raise JarvisError(f"it is {reply.content_type or 'of an unknown type'}, not a PDF or a web page.")
    asked_for_pdf = reply.requested.lower().partition("?")[0].endswith(".pdf")
    if asked_for_pdf and file_format.reader == "html":
        raise JarvisError("a web page came instead of the PDF, probably a login or paywall. Download it in a browser.")
    return file_format
