"""Tags, the read status, duplicates and attaching in Chromium. The lock stands for a running `up`."""

from playwright.sync_api import expect

from jarvis_core.home.locks import lock
from jarvis_core.model.requests import Requests
from tests.support.browser import open_page, press, running_web, serious_findings
from tests.support.organising import MOSS, OTTERS, PEAT, named, organised_library
from tests.support.pdfs import FILLER, write_pdf
from tests.support.processes import eventually

_AS_DROPPED = """bytes => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "scan.pdf", {type: "application/pdf"}));
    return transfer;
}"""


def apply_requests(shelf, count):
    eventually(lambda: len(Requests(shelf.home).pending_files()) == count)
    shelf.quick()


def test_papers_are_tagged_marked_given_a_pdf_merged_and_parted(browser, shelf, tmp_path):
    organised_library(shelf)
    peat = named(shelf, "bog2019").doc_id
    scan = write_pdf(tmp_path / "scan.pdf", [f"Bogs hold carbon. {FILLER}"])
    with lock(shelf.home, "up"), running_web(shelf) as link, open_page(browser, link, at="#/library/paper") as page:
        page.get_by_label(f"Select {PEAT}").check()
        page.get_by_label(f"Select {OTTERS}").last.click(modifiers=["Shift"])
        expect(page.get_by_text("3 selected")).to_be_visible()
        press(page, "Tags…")
        page.get_by_label("Add tags").fill("<b>Wet</b>")
        press(page, "Save")
        press(page, "Mark as")
        page.get_by_role("menuitem", name="Reading").click()
        assert serious_findings(page) == []

        dropped = page.evaluate_handle(_AS_DROPPED, list(scan.read_bytes()))
        page.get_by_role("link", name=PEAT).dispatch_event("drop", {"dataTransfer": dropped})
        press(page.get_by_role("dialog", name="Attach a PDF"), "Attach")

        page.get_by_role("tab", name="Duplicates").click()
        expect(page.get_by_role("list", name="Likely duplicates")).to_contain_text("Same title and same author")
        press(page, "Merge…")
        press(page.get_by_role("dialog"), "Merge")
        apply_requests(shelf, 4)
        expect(page.get_by_text("No duplicates")).to_be_visible()
        assert named(shelf, peat).holds == "full text"
        assert named(shelf, MOSS).tags == []

        page.get_by_role("tab", name="Papers").click()
        page.get_by_role("region", name="Statuses").get_by_role("button", name="reading").click()
        expect(page.get_by_text("2 papers", exact=True)).to_be_visible()
        press(page, f"Record of {OTTERS}")
        assert serious_findings(page) == []
        press(page, "Remove the tag <b>wet</b>")
        page.get_by_label("Read status").select_option("Read")
        press(page, f"Part it again: {OTTERS}")
        apply_requests(shelf, 3)
        expect(page.get_by_role("dialog")).not_to_contain_text("Merged with")
    assert named(shelf, "reed2020").read_status == "read"
    assert named(shelf, "preprint.pdf").read_status == "reading"
    assert named(shelf, "preprint.pdf").tags == []
