"""One researcher's week, through the installed commands and the browser alone."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.gates.surface import json_fields, recorded
from tests.support import citing_papers
from tests.support.browser import open_page, running_chromium, running_web
from tests.support.feeds import verdicts
from tests.support.figure_pdfs import YIELDS, write_paper_with_table
from tests.support.pdfs import highlight
from tests.support.providers import SPECS, call
from tests.support.shelf import OTHER_MODEL


def test_each_step_leaves_what_the_next_needs(shelf, literature, providers, tmp_path):
    seen = set()

    def query(*arguments, program="jarvis-query"):
        said = shelf.installed(*arguments, "--json", program=program).json
        seen.update(json_fields(f"{program} {arguments[0]}", said))
        return said

    def pipeline(*arguments):
        return query(*arguments, program="jarvis-pipeline")

    def do(*arguments):
        result = shelf.installed(*arguments, program="jarvis-pipeline")
        assert result.code == 0, result.err

    shutil.copytree(Path(__file__).parents[2] / "data" / "sample", shelf.folder, dirs_exist_ok=True)
    assert pipeline("sync")["documents"] == 5
    paper = query("show", "lichens.pdf")

    highlight(shelf.folder / "papers" / "lichens.pdf", "gravestones and bridges", page=2, comment="zqchurchyard")
    pipeline("sync")
    (hit,) = query("search", "zqchurchyard", "-n", 1)
    assert hit["doc_id"] == paper["doc_id"]
    assert hit["kind"] == "highlight"
    assert hit["page"] == 2
    assert "zqchurchyard" in [mark["comment"] for mark in query("highlights")]
    assert query("why", "lichens.pdf", "zqchurchyard")["rank"]["hit"] == 1
    for table in ("pages", "chunks", "highlights"):
        rows = shelf.installed("sql", f"FROM {table} WHERE doc_id = '{paper['doc_id']}'", "--json").json
        seen.update(json_fields(f"jarvis-query sql.{table}", rows))

    for key, value in (("arxiv_categories", "cs.LG"), ("provider", SPECS[1])):
        do("config", "set", key, value)
    good, dull = literature.post("Lichen growth dates gravestones"), literature.post("Income tax reform")
    providers.expect(verdicts({good: 8}))
    digest = pipeline("digest", "--force")
    assert [(pick["id"], pick["picked"]) for pick in digest["papers"]] == [(good, True), (dull, False)]
    assert query("digest") == digest
    assert query("why", dull)["state"] == "passed over"
    do("rate", good, "up")

    providers.expect(call("search", query="lichens calibrated", kind="paper"), "It is calibrated on gravestones [P1].")
    answer = query("ask", "How is lichen growth calibrated?")
    assert [(citation["doc_id"], citation["verified"]) for citation in answer["citations"]] == [(paper["doc_id"], True)]
    assert [entry["purpose"] for entry in query("ledger")] == ["digest", "chat", "chat"]

    text = f"They call it “a maximum age” [@{paper['citation_key']}]."
    providers.expect(call("create_draft", title="Dating", file="main.md", text=text), "Written.")
    with running_web(shelf) as link, running_chromium() as browser, open_page(browser, link) as page:
        page.get_by_role("link", name="Digest").click()
        expect(page.get_by_role("button", name="More like this")).to_have_attribute("aria-pressed", "true")
        expect(page.get_by_role("link", name="In your library")).to_be_visible()
        page.get_by_role("link", name="Chat").click()
        page.get_by_role("link", name="How is lichen").click()
        expect(page.get_by_role("button", name="Passage 1, supported")).to_be_visible()
        page.get_by_label("Message", exact=True).fill("Draft it")
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Open main.md")).to_be_visible()
    (draft,) = shelf.home.user.glob("drafts/*/main.md")
    assert [flag["kind"] for flag in query("check", draft)[0]["flags"]] == ["quotation"]

    do("config", "set", "embed_model", OTHER_MODEL)
    assert "embeddings" in query("status")["stale"]
    assert pipeline("backfill", "--dry-run")
    pipeline("backfill")
    assert query("status")["embed_model"] == OTHER_MODEL
    assert {document["state"] for document in query("list")} == {"complete"}
    assert query("related", paper["doc_id"], "--kind", "paper")[0]["title"] == "Lichen growth dates gravestones"

    (shelf.folder / "papers" / "lichens.pdf").unlink()
    pipeline("sync", "--quick")
    assert query("search", "zqchurchyard", "--kind", "highlight")[0]["doc_id"] != paper["doc_id"]
    assert [flag["kind"] for flag in query("check", draft)[0]["flags"]] == ["unknown key"]
    assert [conversation["turns"] for conversation in query("conversations")] == [2]
    assert "may be private" in shelf.installed("chat", "--resume", "last", typed="More?\nn\n").err
    (references := tmp_path / "references.bib").write_text("@book{moss, title = {Mosses of the Coast}, year = 2001}")
    assert pipeline("import", references)["entries"] == 1
    assert query("show", "moss")["year"] == 2001
    assert {finding["status"] for finding in pipeline("doctor")} - {"note"} == {"ok"}
    assert len(query("prompts")) == 3
    assert pipeline("config")
    assert len(pipeline("sources")) == 2

    citing_papers.paper(shelf, "diet.pdf", citing_papers.DIET)
    citing_papers.paper(shelf, "holts.pdf", citing_papers.HOLTS, [citing_papers.DIET, citing_papers.LACKING])
    write_paper_with_table(shelf.folder / "yields.pdf", YIELDS)
    pipeline("sync")
    assert len(query("references", "holts.pdf")) == 2
    assert [citing["title"] for citing in query("cited-by", "diet.pdf")] == [citing_papers.HOLTS]
    assert citing_papers.LACKING in [work["title"] for work in query("missing")]
    assert query("figures", "yields.pdf")[0]["rows"] == YIELDS
    (row,) = query("table", "What was the yield of barley?", "--doc", "yields.pdf")
    assert "2.75" in row["cells"][0]["text"]
    assert query("suggest", "Barley yields 2.75 on the heath.")[0]["doc_id"] == row["doc_id"]

    retracted = literature.publish("Otters avoid weirs", ago=400, more={"updated-by": [{"type": "retraction"}]})
    literature.publish("Weirs and fish passes", cites=[retracted])
    do("add", retracted.doi)
    assert [alert["kind"] for alert in query("alerts")] == ["retracted"]
    for key, value in (("journals", "2050-084X"), ("pubmed_queries", "malaria"), ("judge_model", "none")):
        do("config", "set", key, value)
    digest = pipeline("digest", "--force")
    assert query("digest") == digest
    assert [alert["title"] for alert in digest["alerts"]] == [retracted.title]
    assert [cited["title"] for pick in digest["papers"] for cited in pick["cites"]] == [retracted.title]

    do("config", "set", "notes.output_dir", shelf.folder / "Literature")
    (note,) = pipeline("notes", "holts.pdf")
    assert citing_papers.DIET in Path(note["path"]).read_text()
    references.write_text(f"@article{{again, title = {{{citing_papers.DIET}}}, author = {{Berg, Anna}}}}")
    pipeline("sync", "--quick")
    (pair,) = query("duplicates")
    assert pair["reason"] == "same title and same author"
    assert recorded(json=True) - seen == set(), "see tests/gates/surface.txt"
    assert seen - recorded(json=True) == set(), "see tests/gates/surface.txt"
