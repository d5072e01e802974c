"""How a call to a model can fail."""

import re

from jarvis_core.errors import JarvisError

_BUSY = (408, 409, 429)
_NO_TOOLS = re.compile(r"not support\w* (tool|function)|support tool use|tool.{0,40}(not supported|requires --)", re.I)
_TOO_LONG = re.compile(r"context.{0,3}(length|size|window)|prompt is too long", re.I)


class ModelError(JarvisError):
    pass


class UnreachableError(ModelError):
    """No model is set up, or its server does not answer."""


class BusyError(ModelError):
    """The same call may work in a moment."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class NoToolsError(ModelError):
    pass


class TooLongError(ModelError):
    pass


class BadReplyError(ModelError):
    """The model works, but refused this input or gave nothing usable for it."""


class WithheldError(JarvisError):
    """Private material was about to go to a cloud model. The message is for the person alone."""


def status_error(status: int, message: str, retry_after: str | None = None) -> ModelError:
    said = f"it answered {status}: {message.rstrip('.')}." if status != 200 else f"it failed: {message.rstrip('.')}."
    if status in _BUSY or status >= 500:
        return BusyError(said, float(retry_after) if retry_after and retry_after.isdecimal() else 0)
    if status in (401, 402):
        return ModelError(f"{said} Check its {'key' if status == 401 else 'credit'}.")
    kind = NoToolsError if _NO_TOOLS.search(message) else TooLongError if _TOO_LONG.search(message) else ModelError
    return kind(said)
