"""Notes as the reader gets them."""

import pymupdf
import pytest
from bs4 import BeautifulSoup

from jarvis_query import Library
from jarvis_web.notes.note_html import note_html
from tests.support.pdfs import FILLER
from tests.support.shelf import Shelf

PNG = pymupdf.Pixmap(pymupdf.csRGB, pymupdf.IRect(0, 0, 2, 2), False).tobytes("png")
FLOUR = """---
aliases: [Meal]
---
Flour is milled.

## Rye (dark)
Rye absorbs water.

### Storage
Keep it cool.

## Wheat
Wheat has gluten. ^gluten
"""
NOTES = {
    "Flour.md": FLOUR,
    "near/Salt.md": "Sea salt.",
    "far/Salt.md": "Rock salt.",
    "near/Links.md": "[[Flour]] [[flour|the white stuff]] [[Meal]] [to it](../Flour.md) [[Salt]] [[far/Salt]]",
    "Places.md": "[[Flour#Rye (dark)]] [[Flour#^gluten]] [[#Own]] [[lichens.pdf#page=2]]\n\n# Own",
    "Papers.md": "[[lichens.pdf]] [[@moss2020]] [@moss2020] [@nokey] ann@moss2020.org",
    "Broken.md": "[[Nowhere]] and `[[Flour]]` %%[[Flour]]%% [[<b>x</b>|<img src=x onerror=a()>]]",
    "Embeds.md": "![[Flour#Rye (dark)]]\n\n![[Flour#^gluten]]",
    "Loop.md": "Round we go. ![[Loop]] ![[Loop back]]",
    "Loop back.md": "And back. ![[Loop]]",
    "Record.md": '---\nmade of: ["[[Flour]]", "[[Nowhere]]"]\nnote: <script>a()</script>\n---\nA loaf.',
    "Pictures.md": "Look. ![[crumb.png]] ![away](../outside.png) ![web](http://x.invalid/a.png) ![[Flour.md|x]]",
    "Passage.md": "First words.\n\nWe sift [[Flour|the meal]] twice.\n\nLast words.",
    "Extras.md": "> [!tip] Mind\n> the heat\n\n- [x] knead\n\n==Hot==[^1] #baking https://example.org\n\n[^1]: Aside.",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("notes"), session)
    for name, text in NOTES.items():
        shelf.note(name, text)
    vault = shelf.pdf("lichens.pdf", [FILLER, FILLER], title="Lichens as Clocks").parent
    (vault / ".obsidian").mkdir(exist_ok=True)
    (vault / "far" / "crumb.png").write_bytes(PNG)
    (vault.parent / "outside.png").write_bytes(PNG)
    shelf.quick()
    paper = Library.open(shelf.home.root).find("lichens.pdf")
    shelf.request("set-meta", paper.doc_id, citation_key=["moss2020"])
    return Library.open(shelf.home.root).pinned()


def shown(library, name, passage=""):
    return BeautifulSoup(note_html(library, library.find(name), passage), "html.parser")


def test_a_link_leads_to_a_note_by_its_name_alias_or_path(library):
    flour, near, far = (library.find(name).doc_id for name in ("Flour.md", "near/Salt.md", "far/Salt.md"))
    links = shown(library, "Links.md").select("a.wikilink")
    assert [link["data-doc"] for link in links] == [flour, flour, flour, flour, near, far]
    assert [link.text for link in links[:4]] == ["Flour", "the white stuff", "Meal", "to it"]


def test_a_link_names_a_heading_a_block_or_a_page(library):
    page = shown(library, "Places.md")
    heading, block, own, paper = page.select("a.wikilink")
    flour = shown(library, "Flour.md")
    assert heading.text == "Flour > Rye (dark)"
    assert flour.find(attrs={"data-place": heading["data-anchor"]}).text == "Rye (dark)"
    assert flour.find(attrs={"data-place": block["data-anchor"]}).text == "Wheat has gluten."
    assert page.find(attrs={"data-place": own["data-anchor"]}).text == "Own"
    assert paper["data-page"] == "2"


def test_a_paper_is_linked_by_its_file_or_its_key(library):
    page = shown(library, "Papers.md")
    assert [link["data-doc"] for link in page.select("a.wikilink")] == [library.find("lichens.pdf").doc_id] * 3
    assert "[@nokey]" in page.text


def test_a_link_to_nothing_says_so_and_code_comments_and_markup_make_none(library):
    page = shown(library, "Broken.md")
    assert [link.text for link in page.select(".unresolved")] == ["Nowhere", "<img src=x onerror=a()>"]
    assert page.code.text == "[[Flour]]"
    assert page.select("a, img, b") == []


def test_an_embed_shows_only_the_section_or_block_that_it_names(library):
    section, block = shown(library, "Embeds.md").select(".embed")
    assert "Keep it cool." in section.text
    assert "Wheat" not in section.text
    assert block.p.text == "Wheat has gluten."


def test_notes_that_embed_each_other_are_each_shown_once(library):
    text = shown(library, "Loop.md").text
    assert text.count("Round we go.") == 1
    assert text.count("And back.") == 1


def test_properties_are_shown_with_their_links(library):
    table = shown(library, "Record.md").select_one("table.properties")
    assert table.a["data-doc"] == library.find("Flour.md").doc_id
    assert table.select_one(".unresolved").text == "Nowhere"
    assert "<script>a()</script>" in table.text


def test_only_pictures_inside_the_vault_are_shown(library):
    page = shown(library, "Pictures.md")
    (picture,) = page.select("img")
    assert picture["src"].startswith("data:image/png;base64,")
    assert [label.text for label in page.select(".unloaded")] == ["[image: away]", "[image: web]"]


def test_a_passage_is_marked_though_its_links_were_indexed_as_labels(library):
    (hit,) = library.search("sift")
    assert "We sift the meal twice." in hit.text
    marked = shown(library, "Passage.md", "We sift the meal twice.").select(".marked")
    assert [block.text for block in marked] == ["We sift the meal twice."]


def test_callouts_tasks_highlights_tags_addresses_and_footnotes_render(library):
    page = shown(library, "Extras.md")
    assert page.select_one(".callout strong").text == "Mind"
    assert page.select_one(".task").text == "☑ knead"
    assert page.mark.text == "Hot"
    assert page.select_one(".tag").text == "#baking"
    assert page.select_one("a[target]")["href"] == "https://example.org"
    assert "Aside." in page.text


def test_the_route_links_a_note_and_falls_back_on_the_index_once_its_file_is_gone(shelf, web):
    shelf.note("Flour.md", "Milled.")
    path = shelf.note("Bread.md", "It needs [[Flour]].")
    shelf.quick()
    view = f"documents/{Library.open(shelf.home.root).find('Bread').doc_id}/view"
    assert 'class="wikilink"' in web.post(view, json={}).json()["html"]
    path.unlink()
    assert "It needs Flour." in web.post(view, json={}).json()["html"]
