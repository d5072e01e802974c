"""How a call to a model can fail."""

import re
from enum import Enum, auto

from jarvis_core.errors import JarvisError


class Demand(Enum):
    """Something that a server turns out to want in requests, and that other servers would reject."""

    NO_REASONING_WITH_TOOLS = auto()
    REASONING_ON_EVERY_REPLY = auto()


_BUSY_STATUSES = (408, 409, 429)
_NO_TOOLS = re.compile(
    r"not support\w* (tool|function)|support tool use|tool.{0,40}(not supported|requires --)|unsupported param: tools",
    re.I,
)
_TOO_LONG = re.compile(r"context.{0,3}(length|size|window)|maximum model length|prompt is too long", re.I)
_STATED_CONTEXT = re.compile(
    r"(?:context.{0,3}(?:length|size|window)|model length)(?: is| of| only|[ :(])+(\d{4,})", re.I
)
_DEMANDS = {
    Demand.NO_REASONING_WITH_TOOLS: re.compile(r"tools.*reasoning_effort.{0,10}none", re.I | re.S),
    Demand.REASONING_ON_EVERY_REPLY: re.compile(r"reasoning.content.{0,40}(passed back|is missing)", re.I),
}


class ModelError(JarvisError):
    pass


class UnreachableError(ModelError):
    """No model is set up, or its server does not answer."""


class BusyError(ModelError):
    """The server is busy or briefly at fault, so the same call may work in a moment."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class DemandError(ModelError):
    """The server wants something more in the request. The call may work once it meets that `demand`."""

    def __init__(self, message: str, demand: Demand | None = None) -> None:
        super().__init__(message)
        self.demand = demand


class MalformedReplyError(ModelError):
    """The reply does not have the form that the provider's protocol describes."""


class NoToolsError(ModelError):
    pass


class TooLongError(ModelError):
    def __init__(self, message: str, context: int | None = None) -> None:
        """`context` is the model's limit in tokens, if the server named it."""
        super().__init__(message)
        self.context = context


class BadReplyError(ModelError):
    """The model works, but refused this input or gave nothing usable for it."""


class WithheldError(JarvisError):
    """Private material was about to go to a cloud model. The message is for the person alone."""


def status_error(status: int, message: str, wait: float | None = None) -> ModelError:
    """The error that a server's status and message stand for. Status 200 is for a stream that failed after it began."""
    outcome = "it failed" if status == 200 else f"it answered {status}"
    summary = f"{outcome}: {message.rstrip('.')}."
    if status == 401:
        return ModelError(f"{summary} Check its key.")
    if status == 402:
        return ModelError(f"{summary} Check its credit.")
    if status in _BUSY_STATUSES:
        return BusyError(summary, wait or 0)
    # The words come before the status, because llama.cpp answers 500 to requests that it can never serve.
    for demand, pattern in _DEMANDS.items():
        if pattern.search(message):
            return DemandError(summary, demand)
    if _NO_TOOLS.search(message):
        return NoToolsError(summary)
    if _TOO_LONG.search(message):
        stated = _STATED_CONTEXT.search(message)
        return TooLongError(summary, int(stated[1]) if stated else None)
    return BusyError(summary, wait or 0) if status >= 500 else ModelError(summary)
