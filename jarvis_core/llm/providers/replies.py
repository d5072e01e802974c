"""Checking the shape of what a provider sends. Past these checks, a TypeError or KeyError is a bug of ours."""

import json
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from jarvis_core.llm.errors import MalformedReplyError
from jarvis_core.llm.transcript import Json


class ReplyPart(BaseModel):
    """A part of a reply. A subclass names the fields that we read, and a null counts as absent."""

    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {name: member for name, member in value.items() if member is not None}

    @classmethod
    def of(cls, value: Any) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError:
            raise MalformedReplyError from None


@contextmanager
def parsing() -> Iterator[None]:
    """Report a failure inside as a malformed reply. It is for a library's parser only, never for code of ours."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        raise MalformedReplyError from None


def parsed_json(data: bytes) -> Any:
    with parsing():
        return json.loads(data)


async def sdk_events(stream: AsyncIterable[Any]) -> AsyncIterator[Json]:
    """The events of an SDK's stream as they were sent. An error in the caller's loop does not come through here."""
    with parsing():
        async for event in stream:
            yield event.to_dict(warnings=False)
