import json
import shutil

import pymupdf

from tests.support.pdfs import FILLER, edit_pdf, highlight


def test_every_expected_annotation_of_the_real_files_comes_out(shelf, corpus):
    shutil.copytree(corpus / "annotated", shelf.folder, dirs_exist_ok=True)
    shelf.quick()
    found = [
        (mark["source"], mark["page"], mark["type"], mark["text"], mark["comment"])
        for mark in shelf.query("highlights", "--json").json
    ]
    labels = [json.loads(line) for line in (corpus / "annotated.jsonl").read_text().splitlines()]
    expected = [(str(shelf.folder / label["file"]), *mark.values()) for label in labels for mark in label["expected"]]
    assert len(expected) == 16
    assert [mark for mark in expected if mark not in found] == []


def test_every_kind_comes_out_in_reading_order_and_no_comment_leaks_into_the_body(shelf):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 100), "The left column has a pre-\ndiction in it.\nIt ends with a mistake.")
    page.insert_text((330, 100), "The right column starts high.\nIt wobbles a little.")
    page.add_squiggly_annot(page.search_for("wobbles"))
    page.add_underline_annot(page.search_for("starts high"))
    page.add_strikeout_annot(page.search_for("a mistake"))
    page.add_highlight_annot([word[:4] for word in page.get_text("words")[4:7]]).set_info(content="check this")
    page = document.new_page()
    page.insert_text((72, 100), "First line.\n\n\n\nSecond line.\n\n\n\nThird line.")
    page.add_rect_annot((72, 205, 200, 230)).set_info(content="boxed")
    page.add_freetext_annot((72, 150, 300, 180), "marginal quokka")
    page.add_text_annot((60, 90), "sticky")
    page.add_ink_annot([[(10, 10), (50, 50)]])
    document.save(shelf.folder / "a.pdf")
    shelf.sync()
    assert [
        (mark["page"], mark["type"], mark["text"], mark["comment"]) for mark in shelf.query("highlights", "--json").json
    ] == [
        (1, "Highlight", "a prediction", "check this"),
        (1, "StrikeOut", "a mistake", None),
        (1, "Underline", "starts high", None),
        (1, "Squiggly", "wobbles", None),
        (2, "Text", None, "sticky"),
        (2, "FreeText", None, "marginal quokka"),
        (2, "Square", None, "boxed"),
    ]
    body = shelf.query("show", "a.pdf").out
    assert "Second line." in body
    assert "quokka" not in body
    assert [(hit.kind, hit.page) for hit in shelf.search('"quokka"')] == [("highlight", 2)]
    assert shelf.search("mistake", kind="highlight")[0].text == "[struck out] a mistake"
    assert {hit.kind for hit in shelf.search("mistake", kind="paper")} == {"paper"}


def test_a_text_box_does_not_make_a_paper_another_document(shelf):
    path = shelf.pdf("a.pdf", [FILLER])
    shelf.sync()
    edit_pdf(path, lambda document: document[0].add_freetext_annot((72, 400, 300, 430), "my thought"))
    assert +shelf.sync() == {"read": 1, "annotations": 1, "embedded": 1}


def test_the_markdown_export_keeps_text_as_text_and_privacy_with_it(shelf):
    path = shelf.pdf("private/a.pdf", [f"Use *stars* here. {FILLER}"], title="On Markup in Papers")
    highlight(path, "Use *stars*", comment="<img src=x> [[link]] #tag")
    shelf.quick()
    assert shelf.query("highlights", "--markdown").out == (
        "---\nprivate: true\n---\n\n## On Markup in Papers\n\n"
        f"> Use \\*stars\\* ([page 1](<{path.as_uri()}#page=1>))\n\n"
        "\\<img src=x\\> \\[\\[link\\]\\] \\#tag\n"
    )
