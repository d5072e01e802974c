"""The `file` field of a BibTeX entry, in each exporter's dialect."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from pylatexenc.latex2text import LatexNodes2Text

# `description:path:type`, where a Windows drive's colon may be left unescaped.
_TRIPLE = re.compile(r"(?:[^:\\]|\\.)*:((?:[A-Za-z]:(?=[\\/]))?(?:[^:\\]|\\.)+):[\w/+. -]*(?::.*)?")


def attachment_paths(field: str, bibliography: Path, folders: list[str]) -> list[str]:
    """Absolute paths. A relative one is sought beside the bibliography and in JabRef's file `folders`."""
    bases = [bibliography.parent, *(bibliography.parent / os.path.expanduser(folder) for folder in folders)]
    parts = (part.strip() for part in re.split(r"(?<!\\);", field.replace("$\\backslash$", "\\")))
    return [_locate(_path(part), bases) for part in parts if part and not re.search(r"https?\\?://", part)]


def _path(part: str) -> str:
    if part.startswith("file://"):
        return unquote(re.sub(r"^file://(localhost)?", "", part))
    if triple := _TRIPLE.fullmatch(part):
        part = triple[1]
    # Mendeley writes accents and underscores in paths as LaTeX.
    part = re.sub(r"\{\\(?:[^{}]|\{[^{}]*\})*\}", lambda latex: LatexNodes2Text().latex_to_text(latex[0]), part)
    return re.sub(r"\\([\\:;_&%#${}])", r"\1", part).replace("\\", "/")


def _locate(path: str, bases: list[Path]) -> str:
    if re.match(r"[A-Za-z]:/", path):
        return path
    path = os.path.expanduser(path)
    # Mendeley drops the leading slash.
    options = [os.path.abspath(base / path) for base in (*bases, Path("/"))]
    return next(filter(os.path.exists, options), options[0])
