"""Adding an image to a draft, in one of the formats that LaTeX can place."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from jarvis_core.errors import UsageError
from jarvis_core.home.files import write_bytes
from jarvis_core.text.strings import one_line
from jarvis_web.drafts.draft import Draft

MAX_MB = 50
_STEM_LENGTH = 60


@dataclass(frozen=True)
class _Format:
    suffix: str
    beginning: bytes
    ending: bytes


_FORMATS = (
    _Format(".png", b"\x89PNG\r\n\x1a\n", b"IEND"),
    _Format(".jpg", b"\xff\xd8\xff", b"\xff\xd9"),
    _Format(".pdf", b"%PDF-", b"%%EOF"),
)


def add_image(draft: Draft, name: str, data: bytes) -> str:
    """Store an image and give its name in the draft. It replaces no file, and the same image is stored once."""
    given = PurePosixPath(one_line(name).replace("\\", "/"))
    suffix = _suffix_of(given.name or "That file", data)
    if suffix == ".jpg" and given.suffix.lower() == ".jpeg":
        suffix = ".jpeg"
    stem = _plain_stem(given.stem)
    with draft.editing_metadata():
        for number in count(1):
            stored = f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}"
            if not draft.has(stored):
                write_bytes(draft.image_path(stored), data)
                break
            if stored in draft.image_names() and draft.image_path(stored).read_bytes() == data:
                break
    return stored


def _suffix_of(name: str, data: bytes) -> str:
    """The suffix that fits the content. LaTeX goes by it, and a download is often named wrongly."""
    if len(data) > MAX_MB * 2**20:
        raise UsageError(f"{name} is larger than {MAX_MB} MB. Export it at a lower resolution.")
    for known in _FORMATS:
        if data.startswith(known.beginning):
            if known.ending not in data:
                raise UsageError(f"{name} is cut short. Export or download it again.")
            return known.suffix
    raise UsageError(f"{name} is not a PNG, JPEG or PDF, which are what LaTeX can place. Export it as one of those.")


def _plain_stem(stem: str) -> str:
    """The name without spaces, dots or brackets, which Markdown and LaTeX would each need escaped."""
    return "-".join(re.findall(r"[^\W_][\w-]*", unicodedata.normalize("NFC", stem)))[:_STEM_LENGTH] or "image"
