import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_web.drafts.draft import FileContent
from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.store import Drafts
from jarvis_web.drafts.text_changes import applied, changes_between
from jarvis_web.workspace import WEB_TOOLS
from tests.support.providers import Say

TEXT = "Otters hold hands while they sleep. They eat urchins.\nKelp grows back.\n"
PROPOSED = "Otters hold paws while they sleep. They eat crabs.\nKelp recovers.\n"
TEXTS = st.lists(st.sampled_from(["a ", "b ", "c", ". ", "\n", "\n\n", "é𝑥 "]), max_size=14).map("".join)


@pytest.fixture
def draft(shelf):
    draft = Drafts(shelf.home).create("Otters", "main.md", TEXT)
    Proposals(draft).put("main.md", Proposal(draft.read("main.md"), PROPOSED, "Plainer"))
    return draft


@pytest.fixture
def path(draft):
    return f"drafts/{draft.id}/files/main.md"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (TEXT, PROPOSED, [("hands", "paws"), ("urchins", "crabs"), ("grows back", "recovers")]),
        ("one\ntwo\n", "ONE\nTWO\n", [("one", "ONE"), ("two", "TWO")]),
        ("A big and old dog.", "A small and young dog.", [("big and old", "small and young")]),
        ("First.\n\nLast.\n", "First.\n\nNew one.\n\nLast.\n", [("", "New one.\n\n")]),
        (
            "海獭很可爱。海带在生长。",
            "海獭很聪明。海带在恢复。",
            [("海獭很可爱", "海獭很聪明"), ("海带在生长", "海带在恢复")],
        ),
    ],
)
def test_a_change_is_one_edit_and_not_a_whole_paragraph(old, new, expected):
    assert [(change.removed, change.inserted) for change in changes_between(old, new)] == expected


@given(TEXTS, TEXTS, TEXTS)
def test_the_changes_of_two_edits_in_a_row_give_the_last_text(first, second, third):
    proposal = Proposal(FileContent(first, ""), second, "").followed_by(third, "")
    assert applied(first, proposal.changes) == third


@given(TEXTS, TEXTS, st.data())
def test_accepting_changes_one_at_a_time_in_any_order_gives_the_proposed_text(old, new, data):
    proposal = Proposal(FileContent(old, ""), new, "")
    numbers = data.draw(st.permutations([change.number for change in proposal.changes]))
    for number in numbers[:-1]:
        proposal = proposal.without([number], [], FileContent(old, ""))
    assert applied(proposal.based_on.text, proposal.changes) == new


def test_the_released_route_accepts_one_of_two_edits_in_a_line(draft, path, web):
    proposal = web.get(path).json()["proposal"]
    second = proposal["hunks"][1]
    assert second["old"] == ["Otters hold hands while they sleep. They eat urchins.\n"]
    assert second["new"] == ["Otters hold hands while they sleep. They eat crabs.\n"]
    assert second["after"] == "Kelp grows back.\n"
    web.post(f"{path}/proposal", json={"proposal": proposal["id"], "accepted": [1]})
    assert draft.read("main.md").text == TEXT.replace("urchins", "crabs")


def test_a_models_two_edits_of_neighbouring_words_stay_apart_with_their_reasons(shelf, providers):
    draft = Drafts(shelf.home).create("Dogs", "main.md", "A big old dog.\n")
    edits = [
        ("propose_edit", {"draft": "Dogs", "old": "old", "new": "young", "reason": "Age"}),
        ("propose_edit", {"draft": "Dogs", "old": "big", "new": "small", "reason": "Size"}),
    ]
    providers.expect(Say(calls=edits), "Done.")
    Assistant(Library(shelf.home), WEB_TOOLS).answer(Conversation(model="ollama:local"), "Go on", Watcher())
    proposal = Proposals(draft).all()["main.md"]
    assert [change.reason for change in proposal.changes] == ["Size", "Age"]
    assert proposal.with_hunks([1]) == "A big young dog.\n"


def test_deciding_one_change_leaves_the_others_waiting(draft, path, web):
    state = web.get(f"{path}/state").json()
    edited = {"text": TEXT.replace("hands", "paws"), "hash": state["content"]["hash"]}
    accepting = {"proposal": state["proposal"]["id"], "changes": [0], "accepted_in": edited}
    state = web.patch(f"{path}/proposal", json=accepting).json()
    assert draft.read("main.md").text == edited["text"]
    state = web.patch(f"{path}/proposal", json={"proposal": state["proposal"]["id"], "changes": [1]}).json()
    assert [change["number"] for change in state["proposal"]["changes"]] == [2]
    web.post(f"{path}/proposal", json={"proposal": state["proposal"]["id"], "accepted": [0]})
    assert draft.read("main.md").text == "Otters hold paws while they sleep. They eat urchins.\nKelp recovers.\n"


def test_accepting_over_a_file_that_changed_elsewhere_decides_nothing(draft, path, web):
    state = web.get(f"{path}/state").json()
    draft.path("main.md").write_text("Theirs.\n")
    edited = {"text": PROPOSED, "hash": state["content"]["hash"]}
    accepting = {"proposal": state["proposal"]["id"], "changes": [0, 1, 2], "accepted_in": edited}
    assert web.patch(f"{path}/proposal", json=accepting).status_code == 409
    assert draft.read("main.md").text == "Theirs.\n"
    assert len(Proposals(draft).all()["main.md"].changes) == 3


def test_a_change_accepted_in_a_private_draft_marks_the_file(draft, path, web):
    with draft.editing_metadata() as metadata:
        metadata.private = True
    state = web.get(f"{path}/state").json()
    edited = {"text": PROPOSED, "hash": state["content"]["hash"]}
    accepting = {"proposal": state["proposal"]["id"], "changes": [0, 1, 2], "accepted_in": edited}
    state = web.patch(f"{path}/proposal", json=accepting).json()
    assert state["content"]["text"].startswith("---\nprivate: true")
    assert state["proposal"] is None


def test_a_proposal_stored_by_the_release_is_placed_as_a_browser_counts(draft, path, web):
    stored = {"main.md": {"based_on": {"text": "𝑥 is odd.", "hash": "0"}, "text": "𝑥 is even.", "reason": "Parity"}}
    draft.safe_path(".proposals.json").write_text(json.dumps(stored))
    (change,) = web.get(f"{path}/state").json()["proposal"]["changes"]
    assert change["start"] == 6
    assert change["reason"] == "Parity"
