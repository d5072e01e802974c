"""Making real PDFs."""

import html

import pymupdf

FILLER = (
    "The measurements were repeated on three separate days, and the instrument was calibrated before each series. "
    "We report the mean of all series together with its standard error. "
)


def write_pdf(path, pages, *, title=None, byline=None, front="", head=None, stamp=None):
    """Each page is a paragraph, or HTML. `front` is a line under the byline, and `stamp` runs up the margin."""
    document = pymupdf.open()
    for number, text in enumerate(pages, 1):
        page = document.new_page()
        body = text if text.startswith("<") else f"<p>{html.escape(text)}</p>"
        if number == 1 and title:
            lines = "".join(f"<p>{html.escape(line)}</p>" for line in (byline, front) if line)
            body = f"<p style='font-size:20px'><b>{html.escape(title)}</b></p>{lines}{body}"
        page.insert_htmlbox((72, 90, 523, 760), body, css="* {font-family: serif} p {font-size: 11px}")
        if head:
            page.insert_text((72, 40), head, fontsize=8)
            page.insert_text((290, 815), str(number), fontsize=8)
        if stamp and number == 1:
            page.insert_text((30, 600), stamp, fontsize=18, rotate=90)
    path.parent.mkdir(parents=True, exist_ok=True)
    document.subset_fonts()
    document.save(path, garbage=3, deflate=True)
    return path


def edit_pdf(path, change, **options):
    """Change a PDF and save it whole, as Preview does."""
    document = pymupdf.open(stream=path.read_bytes())
    change(document)
    path.write_bytes(document.tobytes(garbage=4, deflate=True, **options))
    return path


def highlight(path, phrase, *, page=1, comment=None, kind="highlight"):
    def mark(document):
        sheet = document[page - 1]
        annotation = getattr(sheet, f"add_{kind}_annot")(sheet.search_for(phrase, quads=True))
        if comment:
            annotation.set_info(content=comment)

    return edit_pdf(path, mark)


def rasterise(source, target, pages=None):
    original, scan = pymupdf.open(source), pymupdf.open()
    for page in (original[index] for index in pages or range(len(original))):
        sheet = scan.new_page(width=page.rect.width, height=page.rect.height)
        sheet.insert_image(sheet.rect, stream=page.get_pixmap(dpi=150).tobytes("jpg"))
    target.parent.mkdir(parents=True, exist_ok=True)
    scan.save(target)
    return target


def hang_on_page(path, number):
    """Make a page draw forms within forms, ten to the twelfth in all, which no reader finishes."""

    def nest(document):
        inner = None
        for _ in range(13):
            form = document.get_new_xref()
            resources = f"/Resources<</XObject<</F {inner} 0 R>>>>" if inner else ""
            document.update_object(form, f"<</Type/XObject/Subtype/Form/BBox[0 0 500 500]{resources}>>")
            document.update_stream(form, b"/F Do " * 10 if inner else b" ")
            inner = form
        page = document[number - 1]
        document.xref_set_key(page.xref, "Resources", f"<</XObject<</F {inner} 0 R>>>>")
        contents = document.get_new_xref()
        document.update_object(contents, "<<>>")
        document.update_stream(contents, b"/F Do")
        page.set_contents(contents)

    return edit_pdf(path, nest)
