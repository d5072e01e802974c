"""Making a prompt fit a context, since a server would refuse it or silently drop its beginning."""

import json
import re
from dataclasses import replace

from jarvis_core.llm.errors import TooLongError
from jarvis_core.llm.transcript import Message, Prompt

_CUT = "\n… (cut to fit)\n</data>"
_SHORTEST_DATA = 300


def tokens(text: str) -> int:
    """Estimate the tokens in `text`, on the high side for English. Most tokenizers give each digit a token."""
    size = len(text.encode(errors="replace"))
    digits = len(re.findall(r"\d", text))
    return (size + 2 * digits) * 10 // 35 + 4


def estimated_tokens(messages: list[Message]) -> int:
    size = 0
    for message in messages:
        size += tokens(message.text)
        size += sum(tokens(json.dumps(call.arguments)) for call in message.calls)
    return size


def prompt_size(prompt: Prompt) -> int:
    return _fixed_size(prompt) + estimated_tokens(prompt.messages)


def reply_reserve(context: int) -> int:
    """The tokens that are always kept free for the reply. It may take twice that, if the prompt leaves the room."""
    return context // 4


def prompt_budget(context: int) -> int:
    return context - reply_reserve(context)


def fit_to_budget(prompt: Prompt, budget: int) -> Prompt:
    """The prompt, cut to `budget` tokens.

    First the data of earlier turns goes, then those turns, then the end of this turn's data. The question always stays.
    """
    budget -= _fixed_size(prompt)
    start = max(index for index, message in enumerate(prompt.messages) if message.role == "user")
    earlier = prompt.messages[:start]
    current = prompt.messages[start:]
    if estimated_tokens(prompt.messages) > budget:
        earlier = [_with_data_cut(message, 0) for message in earlier]
    while earlier and (estimated_tokens(earlier + current) > budget or earlier[0].role != "user"):
        earlier = earlier[1:]
    length = max(len(message.text) for message in current)
    while estimated_tokens(current) > budget:
        length = length * 9 // 10
        if length < _SHORTEST_DATA:
            raise TooLongError("the message is too long for its context. Shorten it, or raise `chat.context_tokens`.")
        current = [_with_data_cut(message, length) for message in current]
    return replace(prompt, messages=earlier + current)


def _fixed_size(prompt: Prompt) -> int:
    return tokens(prompt.system) + tokens(json.dumps([vars(tool) for tool in prompt.tools]))


def _with_data_cut(message: Message, length: int) -> Message:
    before, opening, rest = message.text.partition("<data>")
    data, closing, after = rest.partition("</data>")
    if not closing or len(data) <= length + len(_CUT):
        return message
    return replace(message, text=before + opening + data[:length] + _CUT + after)
