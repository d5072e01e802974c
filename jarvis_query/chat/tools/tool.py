"""Turning a function into a tool, and running a model's call of it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.llm.errors import WithheldError
from jarvis_core.llm.transcript import Json, Message, ToolCall, ToolDefinition, as_data
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.text.strings import printable
from jarvis_query.chat.tools.context import ToolContext, ToolError


@dataclass(frozen=True)
class Tool:
    """A function that a model can call. It takes a `ToolContext` first.

    The model reads its name, its docstring and its other parameters.
    """

    function: Callable[..., str]

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: Any = {}
        for parameter in parameters:
            default = ... if parameter.default is parameter.empty else parameter.default
            fields[parameter.name] = (parameter.annotation, default)
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)

    @cached_property
    def definition(self) -> ToolDefinition:
        schema = self.arguments.model_json_schema()
        properties = {name: _compact(described) for name, described in schema["properties"].items()}
        parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
        return ToolDefinition(self.name, " ".join((self.function.__doc__ or "").split()), parameters)


def run_call(tools: Sequence[Tool], context: ToolContext, call: ToolCall, redactor: Redactor) -> Message:
    """The message that answers a model's call, also where the tool fails. Only WithheldError is raised."""
    try:
        text = _run(tools, context, call)
        failed = False
    except WithheldError:
        raise
    except (ToolError, UsageError) as error:
        text = f"Error: {error}"
        failed = True
    except Exception as error:  # Its message can hold anything, a private path included.
        logged = redactor.log(f"The tool {call.name}", error)
        context.tell(redactor.error(str(error)) if isinstance(error, JarvisError) else logged)
        text = "Error: the tool failed. The person has been told why."
        failed = True
    return Message(role="tool", text=as_data(redactor.text(printable(text))), answers=call, failed=failed)


def _run(tools: Sequence[Tool], context: ToolContext, call: ToolCall) -> str:
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if tool is None:
        raise ToolError(f"there is no such tool. The tools are {', '.join(tool.name for tool in tools)}.")
    if call.arguments is None:
        raise ToolError("the arguments were not a JSON object.")
    # Models fill the parameters that they do not need with blanks.
    needed = tool.definition.parameters["required"]
    given = {name: value for name, value in call.arguments.items() if value not in (None, "") or name in needed}
    try:
        arguments = tool.arguments.model_validate(given)
    except ValidationError as error:
        raise ToolError("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())) from None
    return tool.function(context.pinned(), **dict(arguments))


def _compact(described: Json) -> Json:
    """A parameter's schema, cut to what a model needs, since every request carries it."""
    plain = described.get("anyOf", [{}])[0] | described
    return {key: value for key, value in plain.items() if key in ("type", "description", "enum", "items")}
