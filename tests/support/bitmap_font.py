"""A PDF in a Type 3 font with no character map, as pdflatex writes when it has only bitmap fonts."""

import pymupdf

T1_CODES = {"ffi": "\x1e", "ffl": "\x1f", "ff": "\x1b", "fi": "\x1c", "fl": "\x1d"}


def in_bitmap_font(lines):
    """A page of the lines, with each ligature at its code in the T1 encoding. Every glyph is a small square."""
    document = pymupdf.open()
    page = document.new_page()
    glyph = _stream(document, b"500 0 0 0 400 700 d1 0 0 400 700 re f")
    names = [f"/a{code}" for code in range(128)]
    font = (
        "<< /Type /Font /Subtype /Type3 /FontMatrix [.001 0 0 .001 0 0] /FontBBox [0 -200 500 800] "
        f"/FirstChar 0 /LastChar 127 /Widths [{' '.join(['500'] * 128)}] "
        f"/Encoding << /Differences [0 {' '.join(names)}] >> "
        f"/CharProcs << {' '.join(f'{name} {glyph} 0 R' for name in names)} >> >>"
    )
    font_number = document.get_new_xref()
    document.update_object(font_number, font)
    document.xref_set_key(page.xref, "Resources", f"<< /Font << /F1 {font_number} 0 R >> >>")
    shown = " ".join(f"<{_encoded(line).hex()}> Tj T*" for line in lines)
    contents = _stream(document, f"BT /F1 10 Tf 12 TL 60 700 Td {shown} ET".encode())
    document.xref_set_key(page.xref, "Contents", f"{contents} 0 R")
    return pymupdf.open(stream=document.tobytes())


def _encoded(line):
    for letters, code in T1_CODES.items():
        line = line.replace(letters, code)
    return line.encode("ascii")


def _stream(document, data):
    number = document.get_new_xref()
    document.update_object(number, "<<>>")
    document.update_stream(number, data)
    return number
