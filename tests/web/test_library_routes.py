import pymupdf

from tests.support.pdfs import FILLER, edit_pdf
from tests.support.processes import eventually
from tests.support.providers import SPECS, Say, call


def test_an_empty_library_answers_every_list(web):
    assert [web.get(path).json() for path in ("search?q=a", "conversations", "drafts", "keys")] == [[]] * 4
    assert web.get("status").json()["documents"] == 0
    assert web.get("documents").json()["total"] == 0


def test_a_half_typed_word_finds_its_passage_and_markup_stays_text(shelf, web):
    shelf.note("A.md", "Slow fermentation of <b>dough</b>.")
    shelf.quick()
    for typed in ("ferm", "fermentati", "slow Fermentation"):
        (hit,) = web.get("search", params={"q": typed}).json()
        assert "fermentation</mark> of &lt;b&gt;" in hit["snippet"]


def test_a_misspelt_word_is_corrected_and_marked(shelf, web):
    shelf.note("A.md", "Slow fermentation of dough.")
    shelf.quick()
    assert web.get("spelling", params={"q": "fermantation dough"}).json() == {"corrected": "fermentation dough"}
    assert web.get("spelling", params={"q": "slow fermentaion"}).json() == {"corrected": "slow fermentation"}
    assert web.get("spelling", params={"q": "fermen"}).json() == {"corrected": None}
    assert "<mark>fermentation</mark>" in web.get("search", params={"q": "fermantation dough"}).json()[0]["snippet"]


def test_lists_are_filtered_and_paged(shelf, web):
    for number in range(60):
        shelf.note(f"Müller {number:02}.md", f"---\nstatus: {'open' if number % 2 else 'done'}\n---\nText {number}")
    shelf.quick()

    def listed(**given):
        found = web.get("documents", params=given).json()
        return found["total"], [document["title"] for document in found["documents"]][:1]

    assert listed(page=2) == (60, ["Müller 50"])
    assert listed(status="open", q="muller") == (30, ["Müller 01"])
    assert listed(kind="paper") == listed(q="%'") == listed(state="failed") == (0, [])


def test_a_passage_is_marked_where_it_is_printed_also_on_a_turned_page(shelf, web):
    path = shelf.pdf("a.pdf", ["First.", f"<p>{FILLER}</p><p>Rye absorbs water.</p><p>{FILLER}</p>"])
    for rotation in (0, 90):
        edit_pdf(path, lambda document, rotation=rotation: document[1].set_rotation(rotation))
        shelf.quick()
        view = web.post(f"documents/{shelf.document().doc_id}/view", json={"page": 2, "passage": "Rye absorbs water"})
        ((left, top, *_),), page = view.json()["marks"], pymupdf.open(path)[1]
        printed = page.search_for("Rye absorbs water.")[0] * page.rotation_matrix
        assert abs(left * page.rect.width - printed.x0) + abs(top * page.rect.height - printed.y0) < 3


def test_an_upload_marked_private_is_private_and_a_bad_one_says_why(shelf, web, tmp_path):
    for name, content in (("../../a.md", b"Secret plans."), ("b.pdf", b"not a pdf")):
        web.put("uploads", params={"name": name, "private": True}, content=content)
    shelf.quick()
    assert shelf.document().visibility == "private"
    assert shelf.document().source.startswith(str(shelf.home.user))
    assert "not a PDF" in web.get("status").json()["requests"][0]["message"]


def finished(web, conversation):
    eventually(lambda: web.get(f"conversations/{conversation}/live").json() is None, pause=0.02)
    return web.get(f"conversations/{conversation}").json()


def test_a_busy_conversation_refuses_other_changes_but_keeps_a_rename(bakery, web, providers):
    slow = providers.expect(Say("Slow answer.", ends="hang"))
    conversation = web.post("turns", json={"question": "One"}).json()["id"]
    assert slow.reached.wait(60)
    assert web.post("turns", json={"question": "Two", "conversation": conversation}).status_code == 400
    assert web.delete(f"conversations/{conversation}").status_code == 400
    assert "middle of an answer" in web.post("model", json={"spec": SPECS[1], "conversation": conversation}).text
    web.patch(f"conversations/{conversation}", json={"title": "Renamed"})
    slow.release.set()
    found = finished(web, conversation)
    assert found["title"] == "Renamed"
    assert [turn["answer"] for turn in found["turns"]] == ["Slow answer."]


def test_a_confirmation_files_its_request_once(bakery, web, providers):
    providers.expect(call("request_removal", document="Ovens"), "Asked.")
    conversation = web.post("turns", json={"question": "Remove"}).json()["id"]
    (asked,) = finished(web, conversation)["turns"][0]["confirmations"]
    path = f"conversations/{conversation}/requests/{asked['request']['id']}"
    assert [web.post(path, json={"confirmed": True}).status_code for _ in range(2)] == [200, 400]
    bakery.quick()
    assert sorted(document.title for document in bakery.documents()) == ["Flour", "Temperature and Dough"]
