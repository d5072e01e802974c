"""What a model is sent of a conversation, and shortening that when it grows."""

import datetime

from jarvis_core.home.paths import Home
from jarvis_core.llm.context_window import estimated_tokens
from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.models import Model
from jarvis_core.llm.prompts.files import Prompts, default_prompt
from jarvis_core.llm.transcript import DATA_RULE, Message, Prompt, as_data
from jarvis_core.settings.model import Chat
from jarvis_query.chat.conversation import Conversation, Turn

_LIBRARY_ONLY = "Answer from the library only. If it does not hold the answer, say so and stop."
_GENERAL = "You may add what you know yourself, if you say that it is not from the library."


def system_prompt(home: Home, chat: Chat, conversation: Conversation) -> str:
    parts = [Prompts(home).read("system"), _LIBRARY_ONLY if chat.library_only else _GENERAL, DATA_RULE]
    if chat.response_style:
        parts.append(f"The researcher's preferred style: {chat.response_style}")
    parts.append(f"Today is {datetime.date.today()}.")
    if conversation.summary:
        parts.append(f"Notes on the earlier part of this conversation:\n{as_data(conversation.summary)}")
    return "\n\n".join(filter(None, parts))


def history(conversation: Conversation, *, tools: bool) -> list[Message]:
    """The messages of the recent turns. A model without tools gets only the questions and answers."""
    messages = []
    for turn in _recent(conversation):
        messages += turn.messages if tools else _plain(turn)
    return messages


def needs_compaction(conversation: Conversation, chat: Chat, *, tools: bool) -> bool:
    return (
        len(_recent(conversation)) > 1
        and estimated_tokens(history(conversation, tools=tools)) > chat.compact_after_tokens
    )


def compact(conversation: Conversation, gateway: Gateway, model: Model, call_context: CallContext) -> None:
    """Summarise every answered turn but the last. The model then gets the summary, and the person still sees all."""
    *older, last = _recent(conversation)
    texts = [conversation.summary]
    for turn in older:
        texts += [f"{message.role}: {message.text}" for message in _plain(turn)]
    asked = Message(role="user", text=as_data("\n\n".join(filter(None, texts))))
    reply = gateway.call(
        model, Prompt(system=f"{default_prompt('compaction')}\n{DATA_RULE}", messages=[asked]), call_context
    )
    if summary := reply.message.text.strip():
        conversation.summary = summary
        conversation.summarised = conversation.turns.index(last)


def _recent(conversation: Conversation) -> list[Turn]:
    return [turn for turn in conversation.turns[conversation.summarised :] if turn.answer is not None]


def _plain(turn: Turn) -> list[Message]:
    return [Message(role="user", text=turn.question), Message(role="assistant", text=turn.answer or "")]
