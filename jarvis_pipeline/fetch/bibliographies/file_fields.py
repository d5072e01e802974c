"""The files that an entry names, in each exporter's dialect."""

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


def attachment_path(link: str, bibliography: Path) -> str:
    """The absolute path of one file, which is given as a path, a `file:` link or EndNote's `internal-pdf:` link."""
    link = link.replace("\0", "")
    if link.startswith("internal-pdf://"):
        # EndNote keeps them beside its library, in NAME.Data/PDF.
        bases = [bibliography.parent / "PDF", *sorted(bibliography.parent.glob("*.Data/PDF"))]
        return _locate(link.removeprefix("internal-pdf://"), bases)
    if link.startswith("file:"):
        link = unquote(re.sub(r"^file:(//(localhost)?)?(/(?=[A-Za-z]:))?", "", link).replace("%00", ""))
    return _locate(link if link.startswith("/") else link.replace("\\", "/"), [bibliography.parent])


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
