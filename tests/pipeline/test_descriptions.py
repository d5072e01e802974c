import json

import pymupdf
import pytest

from jarvis_core.errors import JarvisError
from jarvis_pipeline.convert.figures import figures_of
from tests.support.pdfs import FILLER, edit_pdf, highlight
from tests.support.providers import SPECS, Say


def with_figure(shelf, name, text=FILLER):
    def draw(document):
        document[1].draw_rect((100, 300, 400, 500), fill=(0, 0, 1))
        document[1].insert_text((100, 530), "Figure 1. Yield by year.")

    return edit_pdf(shelf.pdf(name, [text, "Figure 1 shows the yield."], title=f"Yields of {name[-5]} plots"), draw)


def test_nothing_is_asked_of_a_model_unless_the_user_opts_in(shelf, providers):
    with_figure(shelf, "a.pdf")
    shelf.sync()
    assert providers.bytes == b""


def test_captions_and_summaries_are_indexed_and_never_paid_for_twice(shelf, providers):
    paper = with_figure(shelf, "a.pdf")
    for key in ("figure_captions", "summaries"):
        shelf.set(key, "true")
    shelf.set("describe_model", SPECS[1])
    providers.expect("A study of quinoa.", "A blue histogram.")
    shelf.sync()
    (hit,) = shelf.search("histogram", kind="figure")
    assert hit.kind == "figure"
    assert hit.page == 2
    assert hit.text == "A blue histogram."
    assert hit.source == str(paper)
    assert shelf.search("quinoa")[0].section == "Summary by a model"
    assert shelf.document().summary == "A study of quinoa."
    body = shelf.query("show", "a.pdf").out
    assert "Figure 1 shows the yield." in body
    assert "histogram" not in body
    assert "Yield by year" in providers.received[1].text
    assert "iVBOR" in providers.received[1].text
    highlight(paper, "instrument").rename(paper.with_name("b.pdf"))
    shelf.sync()
    assert len(shelf.search("histogram", kind="figure")) == 1
    highlights = shelf.query("highlights").out
    assert "instrument" in highlights
    assert "histogram" not in highlights
    assert [entry["purpose"] for entry in shelf.query("ledger", "--json").json] == ["summary", "figure caption"]


def test_add_with_figures_opts_in_one_paper(shelf, providers):
    with_figure(shelf, "a.pdf")
    providers.expect("A blue histogram.")
    assert shelf.pipeline("add", with_figure(shelf, "b.pdf", "Other words."), "--figures").code == 0
    assert shelf.found("histogram", kind="figure") == ["b.pdf"]


def test_a_private_paper_is_described_by_a_local_model_only(shelf, providers):
    with_figure(shelf, "private/a.pdf")
    shelf.set("summaries", "true")
    shelf.set("provider", SPECS[2])
    shelf.sync()
    assert providers.bytes == b""
    assert "Private papers are not described" in shelf.manifest.problems[0]
    shelf.set("provider", "ollama")
    providers.expect("A study of quinoa.")
    shelf.sync()
    assert shelf.search("quinoa")[0].visibility == "private"
    assert shelf.manifest.problems == []


def test_inferred_metadata_fills_gaps_with_what_the_page_prints(shelf, providers):
    shelf.pdf("scan_0042.pdf", [f"memo on lichen growth from ines ortega. {FILLER}"])
    shelf.set("infer_metadata", "true")
    providers.expect(json.dumps({"title": "Memo on Lichen Growth", "authors": ["Ines Ortega", "Made Up"]}))
    shelf.sync()
    document = shelf.document()
    assert document.title == "Memo on Lichen Growth"
    assert document.authors == ["Ines Ortega"]
    assert {pair.value for pair in document.origins} == {"model"}


def test_an_outage_waits_for_the_next_sync_and_a_refusal_for_retry(shelf, providers):
    with_figure(shelf, "a.pdf")
    shelf.set("summaries", "true")
    shelf.set("provider", SPECS[3])
    providers.expect(Say(status=401), Say(ends="refusal"))
    shelf.sync()
    assert "wait for the next sync" in shelf.manifest.problems[0]
    shelf.sync()
    shelf.sync()
    assert "sync --retry" in shelf.manifest.problems[0]
    providers.expect("A study of quinoa.")
    shelf.sync(retry=True)
    assert shelf.document().summary == "A study of quinoa."
    assert shelf.manifest.problems == []


def test_most_real_papers_give_figures_with_their_captions(corpus):
    found = [figures_of(pymupdf.open(path)) for path in sorted((corpus / "papers").glob("*.pdf"))[::5]]
    assert sum(any(figure.printed_caption for figure in figures) for figures in found) >= 4


def test_a_truncated_description_stops_the_sync_and_is_not_paid_for_again(shelf, providers):
    with_figure(shelf, "a.pdf")
    shelf.set("summaries", "true")
    shelf.set("describe_model", SPECS[1])
    providers.expect("A study of quinoa.")
    shelf.sync()
    (stored,) = (shelf.home.user / "descriptions").iterdir()
    stored.write_bytes(stored.read_bytes()[:20])
    with pytest.raises(JarvisError, match=f"{stored.name} is damaged"):
        shelf.sync()
    assert len(providers.received) == 1
