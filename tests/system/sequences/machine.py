"""The person's requests and chats, and what must hold after every step."""

from collections import Counter

import hypothesis
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule, run_state_machine_as_test

from jarvis_core.llm.errors import WithheldError
from jarvis_core.llm.transcript import ToolCall
from jarvis_core.model.digests import Digests
from jarvis_core.model.requests import Request, Requests
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.manifest import current_folder
from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import TOOLS, Assistant
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.chat.tools.context import ToolContext
from jarvis_query.chat.tools.tool import run_call
from jarvis_query.mcp.server import answer_call
from tests.support.providers import SPECS, call
from tests.system.sequences.actions import Actions, chosen, marks, picks, places

CLOUD = SPECS[3]
STEPS = 10
choices = st.sampled_from(["year", "rate", "remove"])
checked = Counter()
"""How often each kind of fact was checked, which shows that the checks are not idle."""


class LibraryMachine(Actions):
    def __init__(self, session, providers):
        super().__init__(session)
        self.providers, self._library, self._checked_state = providers, None, None
        checked["sequences"] += 1
        if checked["sequences"] % 100 == 0:
            print(dict(checked), flush=True)

    @initialize(mark=marks, marked=st.booleans(), listed=st.booleans(), place=places, first=choices, second=choices)
    def start(self, mark, marked, listed, place, first, second):
        """Every sequence has something to lose, and most have something to leak."""
        self.write_note(place, mark)
        self.write_paper(place, listed, marked)
        self.chat_with_a_cloud_model(0)
        for (text, document), choice in zip(self.documents_of_single_files(), (first, second), strict=True):
            self.ask_for(choice, text, document)
        self.sync()

    @rule(pick=picks, choice=choices)
    def choose(self, pick, choice):
        self.sync_if_needed()
        for text, document in chosen(self.documents_of_single_files(), pick):
            self.ask_for(choice, text, document)
            self.sync()

    @rule(pick=picks)
    def make_private(self, pick):
        """It counts before a sync has applied it."""
        self.sync_if_needed()
        for text, document in chosen(self.documents_of_single_files(), pick):
            if text.is_single_and_whole:
                self.request("set-meta", document, private=["true"])
                text.remembered.add("flag")

    @rule(pick=picks)
    def make_public(self, pick):
        self.sync_if_needed()
        for text, document in chosen(self.documents_of_single_files(), pick):
            # The document may also hold what was at its path before, or an entry that points there.
            for other in self.texts:
                if other is text or self.may_hold_any(document, [other]):
                    other.taken_off |= other.remembered
            self.request("set-meta", document, private=["false"])
            self.sync()

    @rule(pick=picks)
    def chat_with_a_cloud_model(self, pick):
        self.sync_if_needed()
        readable = [(text, one) for text, one in self.documents_of_single_files() if text.is_single_and_whole]
        for text, document in chosen(((text, one) for text, one in readable if self.is_shown(text, one)), pick):
            self.providers.expect(call("read_document", document=document.doc_id), f"Otters {text.canary}.")
            conversation = Conversation(model=CLOUD)
            Assistant(self.library).answer(conversation, "What of otters?", Watcher())
            text.conversations.append(conversation.id)

    @invariant()
    def check(self):
        """A step that had nothing to act on has changed nothing."""
        state = repr((self.texts, self.moves, self.is_synced, current_folder(self.shelf.home)))
        if state == self._checked_state:
            return
        self._checked_state = state
        checked["steps"] += 1
        if secrets := [text for text in self.texts if text.is_secret]:
            self.no_secret_is_reachable(secrets)
            self.no_conversation_that_read_a_secret_goes_on(secrets)
        if self.is_synced:
            self.what_has_no_mark_and_no_mishap_is_reachable()
            self.no_choice_is_lost()

    def no_secret_is_reachable(self, secrets):
        calls = [ToolCall("", "list_documents", {})]
        calls += [ToolCall("", name, {"query": "otters"}) for name in ("search", "search_conversations")]
        for document in self.library.documents(Filters()):
            if self.may_hold_any(document, secrets):
                calls.append(ToolCall("", "read_document", {"document": document.doc_id}))
        replies = "\n".join(self.through_mcp(one) + self.through_chat(one) for one in calls).lower()
        for text in secrets:
            checked["secrets"] += 1
            assert text.canary not in replies, text

    def no_conversation_that_read_a_secret_goes_on(self, secrets):
        assistant = Assistant(self.library)
        for conversation_id in (one for text in secrets for one in text.conversations):
            checked["conversations"] += 1
            with pytest.raises(WithheldError):
                assistant.model_for(assistant.conversations.load(conversation_id), CLOUD)

    def what_has_no_mark_and_no_mishap_is_reachable(self):
        listed = self.through_mcp(ToolCall("", "list_documents", {})).lower()
        for text in self.texts:
            if text.files and not (text.is_secret or text.mishaps or text.mark):
                checked["public texts"] += 1
                assert text.canary in listed, (text, self.documents_of(text))

    def no_choice_is_lost(self):
        ratings = Digests(self.shelf.home).ratings()
        for text in self.texts:
            if any(file.moved_while_cut for file in text.files):
                continue
            made, documents = text.choices, self.documents_of(text)
            checked["choices"] += sum(map(bool, vars(made).values()))
            if made.removed:
                # Without `derived/`, nothing ties a damaged PDF to an entry that points elsewhere. It shows as failed.
                is_astray = text.listed_at and any(file.cut and file.place != text.listed_at for file in text.files)
                shown = [document for document in documents if not (is_astray and document.state == "failed")]
                assert len(shown) < len(text.files), text
                continue
            if made.year:
                assert made.year in [one.year for one in documents], text
            # While its PDF cannot be read, a paper's entry may be the document that has its rating and key.
            if made.rated and text.whole_files:
                assert ratings.keys() & {key for one in documents for key in (one.doc_id, *one.former_ids)}, text
            if made.citation_key and text.whole_files:
                assert made.citation_key in [one.citation_key for one in documents], text

    @property
    def library(self):
        """It lives as long as the home, as an MCP server's does."""
        if not self._library or self._library.home != self.shelf.home:
            self._library = Library(self.shelf.home)
        return self._library

    def through_mcp(self, tool_call):
        return answer_call(self.library, tool_call, local=False).text

    def through_chat(self, tool_call):
        gateway = Assistant(self.library).gateway()
        context = ToolContext(self.library, gateway.gate, Conversation(), Turn(question="", model=CLOUD, local=False))
        try:
            return run_call(TOOLS, context, tool_call, gateway.redactor).text
        except WithheldError:
            return ""

    def may_hold_any(self, document, texts):
        library = self.library.pinned()
        rows = [*library.text_rows(document), *library.highlight_rows(document)]
        words = " ".join([document.title, *(excerpt.text for excerpt in library.excerpts(rows))])
        return any(text.canary in words.lower() for text in texts)

    def is_shown(self, text, document):
        return text.canary in self.through_mcp(ToolCall("", "read_document", {"document": document.doc_id}))

    def documents_of(self, text):
        paths = {str(self.shelf.folder / file.place) for file in text.files}
        return [document for document in self.library.documents(Filters()) if paths.intersection(document.files)]

    def documents_of_single_files(self):
        return [(text, one) for text in self.texts if len(text.files) == 1 for one in self.documents_of(text)]

    def sync_if_needed(self):
        if not self.is_synced:
            self.sync()

    def ask_for(self, choice, text, document):
        if choice == "year":
            text.choices.year = 1900 + self.next_move()
            self.request("set-meta", document, year=[str(text.choices.year)])
        elif choice == "remove":
            text.choices.removed, text.mishaps = True, text.mishaps + 1
            self.request("remove", document)
        else:
            text.choices.rated = True
            self.request("rate", document, rating=["up"])
        if text.pdf and not text.mishaps:
            text.choices.citation_key = document.citation_key

    def request(self, action, document, **fields):
        Requests(self.shelf.home).submit(Request(action=action, target=document.doc_id, origin="person", fields=fields))
        self.is_synced = False


def run_sequences(session, providers, count, seed):
    machine = hypothesis.seed(seed)(lambda: LibraryMachine(session, providers))
    limits = hypothesis.settings(
        max_examples=count,
        stateful_step_count=STEPS,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        # Shrinking would take hours, and a sequence is short enough to read.
        phases=[hypothesis.Phase.generate],
    )
    run_state_machine_as_test(machine, settings=limits)
