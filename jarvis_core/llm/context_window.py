"""Making a prompt fit a context, since a server would refuse it or silently drop its beginning."""

import json
import re
from dataclasses import replace

from jarvis_core.llm.errors import TooLongError
from jarvis_core.llm.transcript import Message, Prompt

_CUT = "\n… (cut to fit)\n</data>"
_SHORTEST_DATA = 300


def tokens(text: str) -> int:
    """An estimate on the high side for English. Most tokenizers give each digit a token."""
    return (len(text.encode(errors="replace")) + 2 * len(re.findall(r"\d", text))) * 10 // 35 + 4


def size_of(messages: list[Message]) -> int:
    return sum(tokens(one.text) + sum(tokens(json.dumps(call.arguments)) for call in one.calls) for one in messages)


def prompt_size(prompt: Prompt) -> int:
    return _fixed_size(prompt) + size_of(prompt.messages)


def room_to_answer(context: int) -> int:
    """Always kept free. A reply may take twice that, if the prompt leaves it."""
    return context // 4


def prompt_budget(context: int) -> int:
    return context - room_to_answer(context)


def fitted(prompt: Prompt, budget: int) -> Prompt:
    """Gives up earlier turns' data, then those turns, then the end of this turn's data. The question always stays."""
    budget -= _fixed_size(prompt)
    start = max(index for index, one in enumerate(prompt.messages) if one.role == "user")
    earlier, current = prompt.messages[:start], prompt.messages[start:]
    if size_of(prompt.messages) > budget:
        earlier = [_shortened(one, 0) for one in earlier]
    while earlier and (size_of(earlier + current) > budget or earlier[0].role != "user"):
        earlier = earlier[1:]
    length = max(len(one.text) for one in current)
    while size_of(current) > budget:
        if (length := length * 9 // 10) < _SHORTEST_DATA:
            raise TooLongError("the message is too long for its context. Shorten it, or raise `chat.context_tokens`.")
        current = [_shortened(one, length) for one in current]
    return replace(prompt, messages=earlier + current)


def _fixed_size(prompt: Prompt) -> int:
    return tokens(prompt.system) + tokens(json.dumps([vars(tool) for tool in prompt.tools]))


def _shortened(message: Message, length: int) -> Message:
    before, opening, rest = message.text.partition("<data>")
    data, closing, after = rest.partition("</data>")
    if not closing or len(data) <= length + len(_CUT):
        return message
    return replace(message, text=before + opening + data[:length] + _CUT + after)
