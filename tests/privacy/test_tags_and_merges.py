"""What the person's own tags, and merging, do to privacy."""

from jarvis_core.model.labels import label_request
from jarvis_core.model.merges import attach_request, merge_request, unmerge_request
from jarvis_core.model.requests import Requests
from jarvis_pipeline.requests.apply import apply_requests
from tests.support.organising import asked, catalog_after, done, named
from tests.support.pdfs import FILLER, write_pdf
from tests.support.privacy import follow, move, review, set_private, visibilities


def public_paper(shelf):
    return shelf.pdf("open.pdf", [f"The zqopen tables are complete. {FILLER}"], title="An Open Report")


def test_a_private_tag_withholds_at_once_and_only_taking_it_off_releases(shelf, cloud):
    review(shelf)
    public_paper(shelf)
    shelf.quick()
    doc_ids = [document.doc_id for document in shelf.documents()]
    assert "zqbody" in cloud.everything()
    Requests(shelf.home).submit(label_request(doc_ids, add=["Work/Private"]))
    assert "zq" not in cloud.everything()
    apply_requests(shelf.stage())
    assert "zq" not in cloud.everything()

    set_private(shelf, named(shelf, "review.pdf"), False)
    assert named(shelf, "review.pdf").private_because == "you tagged it `work/private`"
    by_a_model = shelf.request("label", doc_ids[0], origin="model", remove=["work/private"])
    assert by_a_model.state == "failed"
    done(shelf, label_request([named(shelf, "open.pdf").doc_id], remove=["work/private"]))
    assert "zqopen" in cloud.everything()
    (shelf.home.user / "labels.json").unlink()
    shelf.quick()
    assert visibilities(shelf) == {"open.pdf": "public", "review.pdf": "private"}


def test_removing_a_tag_loosens_no_mark_of_a_source(shelf):
    review(shelf, "private/review.pdf")
    shelf.note("Grant.md", "The grant. #private")
    follow(shelf, "bibtex", shelf.note("refs.bib", "@misc{memo, title = {A Memo}, keywords = {private}}"))
    done(shelf, label_request([document.doc_id for document in shelf.documents()], add=["private"]))
    removed = shelf.pipeline("tag", "--remove", "private", "--tag", "private")
    assert removed.err.count("is still private, because") == 3
    assert set(visibilities(shelf).values()) == {"private"}


def test_a_merge_with_a_private_paper_is_private_and_parting_loosens_nothing(shelf, cloud):
    review(shelf, "private/review.pdf")
    public_paper(shelf)
    shelf.quick()
    kept = named(shelf, "open.pdf")
    catalog_after(shelf, merge_request([kept.doc_id, named(shelf, "review.pdf").doc_id]))
    set_private(shelf, kept, False)
    assert shelf.document().private_because.startswith("it is in")
    assert "zq" not in cloud.everything()
    done(shelf, unmerge_request(kept.doc_id))
    assert named(shelf, "open.pdf").private_because == "it was merged with a private paper"
    assert "zq" not in cloud.everything()
    set_private(shelf, kept, False)
    assert visibilities(shelf) == {"open.pdf": "public", "private/review.pdf": "private"}


def test_a_merged_paper_is_released_as_one_and_not_by_losing_its_private_part(shelf):
    def visibility_after(*requests):
        (merged,) = catalog_after(shelf, *requests)
        return merged.visibility

    secret = review(shelf)
    public_paper(shelf)
    kept, other = (entry.doc_id for entry in catalog_after(shelf))
    assert visibility_after(asked("set-meta", other, private=["true"]), merge_request([kept, other])) == "private"
    assert visibility_after(asked("set-meta", kept, private=["false"])) == "public"
    secret = move(secret, shelf.folder / "private" / "review.pdf")
    assert visibility_after() == "private"
    secret.unlink()
    assert visibility_after() == "private"
    assert visibility_after(asked("set-meta", kept, private=["false"])) == "public"


def test_a_pdf_that_is_attached_to_a_private_record_or_as_private_is_private(shelf, cloud, tmp_path):
    bib = "@misc{memo, title = {A Memo}, keywords = {private}}\n@misc{plain, title = {A Plain Record}}"
    follow(shelf, "bibtex", shelf.note("refs.bib", bib))
    first, second = (write_pdf(tmp_path / f"{name}.pdf", [f"The zq{name}. {FILLER}"]) for name in ("first", "second"))
    done(
        shelf,
        attach_request(named(shelf, "memo").doc_id, str(first)),
        attach_request(named(shelf, "plain").doc_id, str(second), private=True),
    )
    assert [document.holds for document in shelf.documents()] == ["full text", "full text"]
    assert "zq" not in cloud.everything()
