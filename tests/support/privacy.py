"""Texts with a canary, and the steps by which a person changes what is private."""

from jarvis_core.model.sources import Source
from jarvis_pipeline.store.choices import changing_choices
from tests.support.pdfs import FILLER

MARK = "---\nprivate: true\n---\n"
GRANT = (
    "The zqbody grant pays for two field seasons on the northern coast. Its budget covers a boat, a part-time "
    "technician and the sequencing of four hundred samples. The panel meets in March, and wants a shorter plan of work."
)
RECIPE = (
    "Soak the lentils overnight, then simmer them with an onion and a bay leaf until they are soft. Stir in vinegar "
    "and mustard while they are still warm, and serve with parsley, walnuts or whatever else is in the cupboard."
)


def review(shelf, name="review.pdf"):
    return shelf.pdf(name, [f"The zqbody figures do not add up. {FILLER}"], title="A Zqtitle Referee Report")


def move(path, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return path.rename(target)


def follow(shelf, kind, path):
    """What `import` does, without a Dagster run."""
    with changing_choices(shelf.home) as choices:
        choices.remember(Source(kind, str(path)))
    shelf.quick()


def set_private(shelf, document, private):
    outcome = shelf.request("set-meta", document.doc_id, private=["true" if private else "false"])
    assert outcome.state == "done", outcome.message


def visibilities(shelf):
    """By each document's path within the shelf's folder."""
    return {document.source.removeprefix(f"{shelf.folder}/"): document.visibility for document in shelf.documents()}
