from tests.support.pdfs import FILLER


def test_the_form_keeps_an_organisation_whole_and_clears_a_field(shelf, web):
    shelf.pdf("a.pdf", [FILLER], title="Lichens as Clocks in Old Churchyards", front="doi:10.1234/wrong.1")
    shelf.quick()
    assert shelf.document().doi == "10.1234/wrong.1"
    path = f"documents/{shelf.document().doc_id}"
    authors = "Food and Drug Administration; Muñoz Vega, Ana"
    web.patch(path, json={"authors": authors, "venue": "Moss Letters", "doi": "", "clear": "doi"})
    shelf.quick()
    found = web.get(path).json()
    assert found["authors"] == ["Food and Drug Administration", "Ana Muñoz Vega"]
    assert found["typed_authors"] == authors
    assert found["venue"] == "Moss Letters"
    assert found["doi"] is None
