import json
import os
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_core.errors import JarvisError
from jarvis_core.llm.errors import WithheldError
from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_web.drafts.draft import FileContent, StaleError
from jarvis_web.drafts.file_manager import reveal_command
from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.store import Drafts
from jarvis_web.drafts.tools import DRAFT_TOOLS
from jarvis_web.workspace import WEB_TOOLS
from tests.support.canaries import calls_of
from tests.support.providers import SPECS, Say, call


@pytest.fixture
def draft(shelf):
    return Drafts(shelf.home).create("Otters", "main.md", "one\ntwo\nthree\n")


def ask(shelf, spec="ollama:local"):
    return Assistant(Library(shelf.home), WEB_TOOLS).answer(Conversation(model=spec), "Go on", Watcher())


@pytest.mark.parametrize(
    "name", ["../a.md", "/tmp/a.md", "a/b.md", "a\\b.md", ".a.md", "a.sh", "-a.tex", "a\0.md", "$(a).tex", "MAIN.md"]
)
def test_only_plain_new_names_are_accepted(draft, name):
    with pytest.raises(JarvisError):
        draft.create(name, "x")
    assert draft.names() == ["main.md"]


def test_no_link_leads_out_of_the_sandbox(shelf, draft):
    outside, drafts = shelf.note("outside/main.md", "Mine."), Drafts(shelf.home)
    draft.safe_path().joinpath("soft.md").symlink_to(outside)
    draft.safe_path().joinpath("hard.md").hardlink_to(outside)
    draft.safe_path().joinpath(".versions").symlink_to(outside.parent)
    draft.safe_path().with_name("20200101-aaaaaa").symlink_to(outside.parent)
    attempts = (
        lambda: draft.read("soft.md"),
        lambda: draft.read("hard.md"),
        lambda: draft.save("main.md", "new", draft.read("main.md").hash),
        lambda: drafts.get("20200101-aaaaaa"),
        lambda: drafts.get(".."),
    )
    for attempt in attempts:
        with pytest.raises(JarvisError):
            attempt()
    assert draft.names() == ["main.md"]
    assert len(drafts.all()) == 1
    drafts.delete(draft)
    assert os.listdir(outside.parent) == ["main.md"]
    assert outside.read_text() == "Mine."


def test_a_save_refuses_a_changed_file_keeps_line_endings_and_a_restore_is_undoable(draft, web):
    path, opened = f"drafts/{draft.id}/files/main.md", draft.read("main.md")
    draft.path("main.md").write_bytes(b"\xef\xbb\xbfelse\r\nwhere\r\n")
    assert web.put(path, json={"text": "mine\n", "based_on": opened.hash}).status_code == 409
    web.put(path, json={"text": "mine\n", "based_on": web.get(path).json()["hash"]})
    assert draft.path("main.md").read_bytes() == b"mine\r\n"
    for expected in ("else\nwhere\n", "mine\n"):
        latest = {"version": web.get(f"{path}/versions").json()[0], "based_on": draft.read("main.md").hash}
        assert web.post(f"{path}/restore", json=latest).json()["text"] == expected


_TEXTS = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n", "d"]), max_size=12).map("".join)


@given(_TEXTS, _TEXTS)
def test_all_hunks_give_the_proposal_and_none_the_original(old, new):
    proposal = Proposal(FileContent(old, ""), new, "")
    assert proposal.with_hunks(range(len(proposal.hunks))) == new
    assert proposal.with_hunks([]) == old


def test_a_model_only_proposes_and_a_stale_proposal_is_refused(shelf, draft, providers):
    edits = [("propose_edit", {"draft": "Otters", "old": word, "new": word.upper()}) for word in ("one", "three")]
    providers.expect(
        Say(calls=[*edits, ("create_draft", {"draft": draft.id, "file": "main.md", "text": "x"})]), "Done."
    )
    ask(shelf)
    proposals = Proposals(draft)
    proposal = proposals.all()["main.md"]
    assert draft.read("main.md").text == "one\ntwo\nthree\n"
    assert len(proposal.hunks) == 2
    proposals.apply("main.md", proposal.id, [1])
    assert draft.read("main.md").text == "one\ntwo\nTHREE\n"
    assert proposals.all() == {}
    proposals.put("main.md", proposal)
    with pytest.raises(StaleError):
        proposals.apply("main.md", proposal.id, [0])


def test_a_failed_turn_leaves_no_draft_and_no_proposal(shelf, draft, providers):
    providers.expect(
        call("create_draft", file="a.md", text="x"), call("propose_edit", draft="Otters", new="x"), Say(ends="early")
    )
    with pytest.raises(JarvisError, match="broke off"):
        ask(shelf)
    assert [stored.id for stored in Drafts(shelf.home).all()] == [draft.id]
    assert Proposals(draft).all() == {}


@pytest.mark.parametrize("hidden_first", [True, False])
def test_a_draft_inherits_its_conversations_privacy(shelf, providers, hidden_first):
    note = shelf.note("Plan.md", "The zqbody. #private" if hidden_first else "The zqbody.")
    shelf.quick()
    providers.expect(
        call("read_note", note="Plan"),
        call("create_draft", title="Otters zqtitle", file="a.md", text="zqbody"),
        "Made.",
    )
    ask(shelf)
    assert Drafts(shelf.home).all()[0].read("a.md").text.startswith("---\nprivate: true") == hidden_first
    note.write_text("The zqbody. #private")
    providers.bytes, stopped = b"", 0
    for name, arguments in [*calls_of(DRAFT_TOOLS), ("read_draft", {"draft": "otters"})]:
        providers.script = [call(name, **arguments), Say("Done.")]
        try:
            ask(shelf, SPECS[1])
        except WithheldError:
            stopped += 1
    providers.script = []
    assert stopped == 2
    assert b"zq" not in providers.bytes


def test_pruning_is_opt_in_and_spares_kept_and_active_drafts(shelf):
    drafts = Drafts(shelf.home)
    old, kept, active = (drafts.create(title, "a.md", "x") for title in ("Old", "Kept", "Active"))
    with kept.editing_metadata() as metadata:
        metadata.keep = True
    for path in (path for draft in (old, kept, active) for path in (draft.safe_path(), *draft.safe_path().iterdir())):
        os.utime(path, (0, time.time() - 40 * 86400))
    active.path("a.md").write_text("edited elsewhere")
    assert "Pruning is off" in shelf.installed("prune", program="jarvis-web").err
    assert [draft.title for draft in drafts.prune(30, dry_run=True)] == ["Old"]
    assert len(drafts.all()) == 3
    drafts.prune(30)
    assert sorted(draft.title for draft in drafts.all()) == ["Active", "Kept"]


def test_the_bibliography_gains_cited_papers_and_keeps_the_persons_entries(bakery, draft, web):
    (paper,) = web.get("keys", params={"q": "dough"}).json()
    draft.create("a.tex", f"\\citep[p.~2]{{mine, {paper['key']}}} \\bibliography{{refs}}")
    draft.create("refs.bib", "@misc{mine, title={Mine}}")
    assert [web.post(f"drafts/{draft.id}/bibliography").json()["added"] for _ in range(2)] == [1, 0]
    assert draft.read("refs.bib").text.startswith(f"@misc{{mine, title={{Mine}}}}\n\n@misc{{{paper['key']},")
    shown = web.post("preview", json={"name": "a.md", "text": f"See [@{paper['key']}; @nobody]."}).json()
    assert ">Baker</button>" in shown
    assert "@nobody?" in shown


def test_reveal_takes_the_path_as_one_argument():
    assert [reveal_command(Path("/a b/c.md"), name) for name in ("darwin", "linux")] == [
        ["open", "-R", "/a b/c.md"],
        ["xdg-open", "/a b"],
    ]


def test_tool_definitions_with_the_draft_tools_stay_under_6000_characters():
    assert len(json.dumps([{"type": "function", "function": vars(tool.definition)} for tool in WEB_TOOLS])) < 6000


def test_a_draft_marked_private_later_closes_the_conversation_that_read_it(shelf, draft, providers):
    assistant, conversation = Assistant(Library(shelf.home), WEB_TOOLS), Conversation(model=SPECS[1])
    providers.expect(call("read_draft", draft="Otters"), "Read.")
    assistant.answer(conversation, "Read it", Watcher())
    draft.save("main.md", "one #private", draft.read("main.md").hash)
    with pytest.raises(WithheldError):
        assistant.answer(conversation, "Again", Watcher())


def test_a_draft_with_a_damaged_record_blocks_no_other_and_is_not_pruned(shelf, draft, web):
    drafts = Drafts(shelf.home)
    drafts.create("Sound", "main.md", "Text.")
    draft.safe_path(".draft.json").write_text("{")
    for path in (*draft.safe_path().iterdir(), draft.safe_path()):
        os.utime(path, (0, 0))
    sound, damaged = web.get("drafts").json()
    assert sound["title"] == "Sound"
    assert ".draft.json is damaged" in damaged["problem"]
    assert drafts.prune(30) == []


def history(draft):
    return [draft.version("main.md", version).text for version in draft.versions("main.md")]


def test_a_saved_text_is_in_history_after_another_editor_overwrites_it(draft):
    draft.save("main.md", "mine\n", draft.read("main.md").hash)
    assert history(draft) == ["one\ntwo\nthree\n"]
    draft.path("main.md").write_text("theirs\n")
    assert history(draft) == ["mine\n", "one\ntwo\nthree\n"]
    draft.save("main.md", "mine again\n", draft.read("main.md").hash)
    assert history(draft) == ["theirs\n", "mine\n", "one\ntwo\nthree\n"]


def test_a_save_over_another_editors_text_keeps_the_text_that_they_overwrote(draft):
    draft.path("main.md").write_text("theirs\n")
    draft.save("main.md", "mine\n", draft.read("main.md").hash)
    assert history(draft) == ["theirs\n", "one\ntwo\nthree\n"]


def test_a_file_that_another_program_deleted_has_its_history_once_it_is_made_again(draft):
    draft.path("main.md").unlink()
    draft.create("main.md", "")
    assert history(draft) == ["one\ntwo\nthree\n"]
