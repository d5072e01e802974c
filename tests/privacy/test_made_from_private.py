"""Conversations, drafts and digests are as private as what they drew on, wherever that is now."""

import pytest

from jarvis_core.llm.errors import WithheldError
from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_web.workspace import WEB_TOOLS
from tests.support.pdfs import FILLER
from tests.support.privacy import GRANT, MARK, RECIPE, move, review, set_private
from tests.support.providers import SPECS, Say, call

CLOUD = SPECS[1]


@pytest.fixture
def note(shelf):
    path = shelf.note("grant.md", GRANT)
    shelf.quick()
    return path


def answer(shelf, conversation):
    Assistant(Library(shelf.home), WEB_TOOLS).answer(conversation, "Go on", Watcher())


def chat_about(shelf, providers, document, model=CLOUD):
    """A conversation that has read the document and made a draft of it."""
    draft = call("create_draft", title="Summary", file="a.md", text="It is about zqbody.")
    providers.expect(call("read_document", document=document), draft, "It is about zqbody [P1].")
    conversation = Conversation(model=model)
    answer(shelf, conversation)
    return conversation


def is_open(shelf, providers, conversation):
    """Whether another turn sends the cloud model what the conversation has read."""
    providers.bytes, providers.script = b"", [Say("Yes.")]
    conversation.model = CLOUD
    try:
        answer(shelf, conversation)
    except WithheldError:
        providers.script = []
    return b"zqbody" in providers.bytes


def draft_is_private(web):
    (draft,) = web.get("drafts").json()
    return draft["private"]


def hide_and_replace(shelf, note):
    moved = move(note, shelf.folder / "private" / note.name)
    moved.write_text(f"{moved.read_text()}\n\nOne more line.")
    note.write_text(RECIPE)


def test_a_new_note_at_the_old_path_does_not_reopen_a_conversation(shelf, providers, cloud, note):
    conversation = chat_about(shelf, providers, "grant")
    assert is_open(shelf, providers, conversation)
    assert "zqbody" in cloud.call("search_conversations", query="about")
    hide_and_replace(shelf, note)
    shelf.quick()
    assert "zqbody" not in cloud.call("search_conversations", query="about")
    assert not is_open(shelf, providers, conversation)


def test_a_new_note_at_the_old_path_does_not_make_a_draft_public(shelf, providers, web, note):
    chat_about(shelf, providers, "grant")
    assert not draft_is_private(web)
    hide_and_replace(shelf, note)
    shelf.quick()
    assert draft_is_private(web)


def test_a_new_note_at_the_old_path_reopens_nothing_before_the_sync(shelf, providers, web, note):
    conversation = chat_about(shelf, providers, "grant")
    hide_and_replace(shelf, note)
    assert draft_is_private(web)
    assert not is_open(shelf, providers, conversation)


def test_a_new_pdf_at_the_old_path_does_not_reopen_a_conversation(shelf, providers):
    scan = review(shelf, "scan.pdf")
    shelf.quick()
    conversation = chat_about(shelf, providers, "Referee")
    assert is_open(shelf, providers, conversation)
    move(scan, shelf.folder.parent / "elsewhere" / "scan.pdf")
    shelf.pdf("scan.pdf", [RECIPE], title="On Lentils")
    shelf.quick()
    assert not is_open(shelf, providers, conversation)


def test_a_new_note_at_the_old_path_does_not_reopen_a_digest(shelf, feeds, cloud, local):
    shelf.set("arxiv_categories", "cs.LG")
    note = shelf.note("grant.md", f"# Zqtitle\n\n{GRANT}")
    feeds.post("Sequencing samples from field seasons on the northern coast")
    shelf.digest(feeds.today)
    assert "zqtitle" in cloud.call("read_note", note="Preprint digest").lower()
    hide_and_replace(shelf, note)
    before_the_sync = cloud.everything()
    shelf.quick()
    assert "zqtitle" in local.call("read_note", note="Preprint digest").lower()
    assert "zq" not in cloud.everything()
    assert "zq" not in before_the_sync


def test_asking_to_make_a_note_private_closes_its_conversation_and_draft_at_once(shelf, providers, web, note):
    conversation = chat_about(shelf, providers, "grant")
    web.patch(f"documents/{shelf.document().doc_id}", json={"private": True})
    assert draft_is_private(web)
    assert not is_open(shelf, providers, conversation)


def test_a_conversation_that_read_private_text_stays_closed_when_the_note_turns_public(shelf, providers, web, note):
    set_private(shelf, shelf.document(), True)
    conversation = chat_about(shelf, providers, "grant", "ollama:local")
    set_private(shelf, shelf.document(), False)
    assert shelf.document().visibility == "public"
    assert draft_is_private(web)
    assert not is_open(shelf, providers, conversation)


def test_a_small_edit_leaves_a_conversation_open(shelf, providers, note):
    conversation = chat_about(shelf, providers, "grant")
    note.write_text(f"{GRANT.replace('March', 'April')} It was funded.")
    assert is_open(shelf, providers, conversation)
    shelf.quick()
    assert is_open(shelf, providers, conversation)


def test_taking_out_most_of_what_was_read_closes_a_conversation(shelf, providers):
    note = shelf.note("grant.md", f"{GRANT}\n\n{RECIPE}\n\n{FILLER}")
    shelf.quick()
    conversation = chat_about(shelf, providers, "grant")
    note.write_text(FILLER[:100])
    assert not is_open(shelf, providers, conversation)
    shelf.quick()
    assert not is_open(shelf, providers, conversation)


def test_a_conversation_is_closed_while_its_note_is_missing(shelf, providers, note):
    shelf.note("Lentils.md", RECIPE)
    conversation = chat_about(shelf, providers, "grant")
    note.unlink()
    shelf.quick()
    assert not is_open(shelf, providers, conversation)
    shelf.note("Archive/grant.md", GRANT)
    shelf.quick()
    assert is_open(shelf, providers, conversation)


def test_a_private_copy_closes_a_conversation_at_the_sync(shelf, providers, note):
    conversation = chat_about(shelf, providers, "grant")
    shelf.note("private/copy.md", GRANT)
    shelf.quick()
    assert not is_open(shelf, providers, conversation)


def test_a_conversation_that_recalled_another_is_closed_with_it(shelf, providers, note):
    chat_about(shelf, providers, "grant")
    providers.expect(call("search_conversations", query="about"), "We spoke of it.")
    later = Conversation(model=CLOUD)
    answer(shelf, later)
    assert is_open(shelf, providers, later)
    note.write_text(MARK + GRANT)
    assert not is_open(shelf, providers, later)


def test_a_conversation_exported_to_the_vault_stays_private(shelf, providers, cloud, local, note):
    chat_about(shelf, providers, "grant")
    hide_and_replace(shelf, note)
    shelf.quick()
    shelf.note("Chat.md", shelf.query("conversations", "export", "last").out)
    shelf.quick()
    assert "zqbody" in local.call("read_note", note="Chat.md")
    assert "zqbody" not in cloud.everything()
