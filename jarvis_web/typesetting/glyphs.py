"""Drawing the glyphs that TeX's fonts lack, a page each, for `setup.tex` to place as text.

They come from Latin Modern's OpenType files and from the fonts inside MuPDF, so no language needs a package.
XeTeX and LuaTeX would do this themselves, but they have more ways to read files and run commands.
"""

import re
import unicodedata
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jarvis_core.errors import JarvisError
from jarvis_core.process.workers import Crash, Workers, time_limit
from jarvis_web.typesetting.sandbox import Sandbox

_ASKED_FOR = re.compile(r"^jarvis-glyph: ([\w+-]*)/(\w*)/(\w*)/(10[0-9A-F]{4}|[0-9A-F]{4,5})$", re.M)
_EM = 100
_BOX_EMS = 0.6
_TIME_LIMIT_SECONDS = 60
_MATHS_FONT = "latinmodern-math.otf"
# Each is regular, italic, bold and bold italic.
_LATIN_MODERN = {
    "serif": ("lmroman10-regular", "lmroman10-italic", "lmroman10-bold", "lmroman10-bolditalic"),
    "sans": ("lmsans10-regular", "lmsans10-oblique", "lmsans10-bold", "lmsans10-boldoblique"),
    "mono": ("lmmono10-regular", "lmmono10-italic", "lmmonolt10-bold", "lmmonolt10-boldoblique"),
}
_BUILT_IN = {
    "serif": ("tiro", "tiit", "tibo", "tibi"),
    "sans": ("helv", "heit", "hebo", "hebi"),
    "mono": ("cour", "coit", "cobo", "cobi"),
}


@dataclass(frozen=True)
class Glyph:
    """A character in a font, as LaTeX names that."""

    family: str
    series: str
    shape: str
    code: str

    @property
    def character(self) -> str:
        return chr(int(self.code, 16))


@dataclass(frozen=True)
class _Job:
    glyphs: list[Glyph]
    font_files: dict[str, Path]


@dataclass(frozen=True)
class _Sheet:
    pdf: bytes
    widths: list[float]
    """The width of each glyph, in ems."""
    lacking: list[str]


class Glyphs:
    """The glyphs of one draft."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._glyphs: list[Glyph] = []
        self.lacking: list[str] = []
        """The characters that no font has."""

    @property
    def drawn(self) -> list[str]:
        return [glyph.character for glyph in self._glyphs]

    def supply(self, log: str) -> bool:
        """Draw the glyphs that a pass has asked for. Returns whether any was new, so that another pass is needed."""
        glyphs = list(dict.fromkeys([*self._glyphs, *(Glyph(*found) for found in _ASKED_FOR.findall(log))]))
        if glyphs == self._glyphs:
            return False
        names = [f"{name}.otf" for styles in _LATIN_MODERN.values() for name in styles]
        font_files = {path.name: path for path in self._sandbox.installed(_MATHS_FONT, *names) if path.is_absolute()}
        with closing(Workers(1)) as workers:
            sheet = workers.run_one(_draw, _Job(glyphs, font_files))
        if isinstance(sheet, Crash):
            raise JarvisError("The draft's special characters could not be drawn. Try again.")
        (self._sandbox.folder / "jarvis-glyphs.pdf").write_bytes(sheet.pdf)
        lines = []
        for page, (glyph, width) in enumerate(zip(glyphs, sheet.widths, strict=True), 1):
            key = f"{glyph.family}/{glyph.series}/{glyph.shape}/{glyph.code}"
            lines.append(f"\\JarvisGlyphAt{{{key}}}{{{page}}}{{{width:.4f}}}\n")
        self._sandbox.write("jarvis-glyphs.tex", "".join(lines))
        self._glyphs = glyphs
        self.lacking = sheet.lacking
        return True


def _draw(job: _Job) -> _Sheet:
    import pymupdf

    widths = []
    lacking = []
    with time_limit(_TIME_LIMIT_SECONDS), pymupdf.open() as sheet:
        for glyph in job.glyphs:
            font = _font_for(glyph, job.font_files)
            page = sheet.new_page(width=4 * _EM, height=3 * _EM)
            if font.has_glyph(ord(glyph.character), fallback=True):
                widths.append(_write(page, font, glyph))
            else:
                page.draw_rect((1.1 * _EM, 1.3 * _EM, (0.9 + _BOX_EMS) * _EM, 2 * _EM), width=4)
                widths.append(_BOX_EMS)
                lacking.append(glyph.character)
        sheet.subset_fonts()
        return _Sheet(sheet.tobytes(garbage=3, deflate=True), widths, list(dict.fromkeys(lacking)))


def _write(page: Any, font: Any, glyph: Glyph) -> float:
    """Write the glyph on the page, and return its width in ems."""
    import pymupdf

    writer = pymupdf.TextWriter(page.rect)
    writer.append((_EM, 2 * _EM), glyph.character, font, fontsize=_EM)
    writer.write_text(page)
    # With no colour of its own, it takes that of the text around it.
    (contents,) = page.get_contents()
    uncoloured = re.sub(rb"(?m)^[\d. ]+ (?:rg|RG|g|G)$", b"", page.parent.xref_stream(contents))
    # One glyph may stand for several characters, so the page says which it is.
    opening = f"/Span <</ActualText <FEFF{glyph.character.encode('utf-16-be').hex()}>>> BDC\n"
    page.parent.update_stream(contents, opening.encode() + uncoloured + b"\nEMC")
    return float(writer.last_point.x / _EM - 1)


def _font_for(glyph: Glyph, files: dict[str, Path]) -> Any:
    """The font that best matches the text around the glyph. MuPDF's own fonts fall back on its Noto fonts."""
    kind = "serif"
    if re.search("tt|cr|mono", glyph.family, re.I):
        kind = "mono"
    elif re.search("ss|hv|sans", glyph.family, re.I):
        kind = "sans"
    is_bold = "b" in glyph.series
    is_italic = glyph.shape.endswith(("it", "sl"))
    style = (2 if is_bold else 0) + (1 if is_italic else 0)
    script = unicodedata.name(glyph.character, "").partition(" ")[0]
    preferred = []
    # Latin Modern has only a few Greek capitals, which would not match the rest of a word.
    if glyph.family.startswith(("lm", "cm")) and script != "GREEK":
        preferred.append(f"{_LATIN_MODERN[kind][style]}.otf")
    if glyph.family == "math" or script not in ("LATIN", "GREEK", "CYRILLIC"):
        preferred.append(_MATHS_FONT)
    for name in preferred:
        if name in files and _font(fontfile=str(files[name])).has_glyph(ord(glyph.character)):
            return _font(fontfile=str(files[name]))
    return _font(fontname=_BUILT_IN[kind][style])


@cache
def _font(**source: str) -> Any:
    import pymupdf

    return pymupdf.Font(**source)
