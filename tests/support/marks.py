"""Marking words as the reader does."""

import pymupdf

from tests.support.api import client_of


def selection(path, phrase, page=1, occurrence=slice(None)):
    """The body of the request that the reader sends when this phrase is selected."""
    with pymupdf.open(path) as document:
        sheet = document[page - 1]
        rectangles = [found * sheet.rotation_matrix for found in sheet.search_for(phrase)[occurrence]]
        width, height = sheet.rect.width, sheet.rect.height
    assert rectangles
    boxes = [
        {"page": page, "left": x0 / width, "top": y0 / height, "width": (x1 - x0) / width, "height": (y1 - y0) / height}
        for x0, y0, x1, y1 in rectangles
    ]
    return {"boxes": boxes, "text": phrase}


def words_under(path, boxes):
    with pymupdf.open(path) as document:
        found = []
        for box in boxes:
            sheet = document[box["page"] - 1]
            shown = pymupdf.Rect(box["left"], box["top"], box["left"] + box["width"], box["top"] + box["height"])
            line = shown * pymupdf.Matrix(sheet.rect.width, sheet.rect.height) * sheet.derotation_matrix
            middle = (line.y0 + line.y1) / 2
            area = pymupdf.Rect(line.x0, middle - 1, line.x1, middle + 1)
            found += [word[4] for word in sheet.get_text("words") if area.intersects(word[:4])]
    return " ".join(found)


def mark_in_app(shelf, path, phrase, **fields):
    (document,) = [document for document in shelf.documents() if str(path) in document.files]
    with client_of(shelf.home) as web:
        answer = web.post(f"documents/{document.doc_id}/marks", json=selection(path, phrase) | fields)
    assert answer.status_code == 200, answer.text
    return answer.json()
