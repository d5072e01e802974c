"""Changing one key of `config.toml` and leaving the rest as the user wrote it."""

import tomllib
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Array

from jarvis_core.errors import UsageError
from jarvis_core.home.files import write_bytes
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.llm.prompts.history import History, require_unchanged
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.settings.loading import config_text, load_settings, parse_config, unknown_key, validate
from jarvis_core.settings.model import KEYS, Settings, field_of, value_of

RESPONSE_STYLE = "chat.response_style"


def full_key(key: str) -> str:
    """The setting's name with its section: `rag.chunk_size` for `chunk_size`."""
    for known in KEYS:
        if key in (known, known.partition(".")[2]):
            return known
    message = unknown_key(key)
    raise UsageError(message[0].upper() + message[1:])


def set_setting(home: Home, key: str, typed: str) -> None:
    key = full_key(key)
    if key == RESPONSE_STYLE:
        set_response_style(home, typed)
        return
    with lock(home, "config"):
        _write_setting(home, key, typed)


def add_to_list(home: Home, key: str, entry: str) -> None:
    with lock(home, "config"):
        entries = distinct([*value_of(load_settings(home), key), entry])
        write_settings(home, {key: entries}, validate({key: entries}, "Not set"))


def stored_response_style(home: Home) -> str:
    return str(parse_config(config_text(home), str(home.config)).get(RESPONSE_STYLE, ""))


def set_response_style(home: Home, text: str, based_on: str | None = None) -> None:
    """Set the response style, which has a history as a prompt does. With `based_on`, a changed style is refused."""
    with lock(home, "config"):
        replaced = stored_response_style(home)
        require_unchanged("The response style", replaced, based_on)
        history = History(home, "response_style")
        redactor = Redactor(home)
        for kept in (replaced, text):
            history.keep(redactor.text(kept).encode(errors="replace"))
        _write_setting(home, RESPONSE_STYLE, text)


def _write_setting(home: Home, key: str, typed: str) -> None:
    section = key.partition(".")[0]
    values = parse_config(config_text(home), str(home.config))
    is_list = field_of(key).annotation == tuple[str, ...]
    value = _as_list(typed) if is_list and typed.lstrip().startswith("[") else typed
    # Faults elsewhere in the file must not stop this key from being corrected.
    same_section = {other: values[other] for other in values if other in KEYS and other.startswith(f"{section}.")}
    write_settings(home, {key: typed}, validate(same_section | {key: value}, "Not set"))


def write_settings(home: Home, typed: Mapping[str, object], checked: Settings) -> None:
    """Write the keys of `typed`, which have been validated as `checked`. The caller holds the lock `config`."""
    document = tomlkit.parse(config_text(home))
    for key, given in typed.items():
        section, name = key.split(".")
        table = document.setdefault(section, tomlkit.table())
        value = value_of(checked, key)
        if isinstance(value, tuple) and isinstance(table.get(name), Array):
            _update_list(table[name], value)
        elif isinstance(value, tuple):
            table[name] = list(value)
        else:
            # Text is stored as it was typed, so that a path keeps its `~`.
            table[name] = value if isinstance(value, int) else given
    write_bytes(home.create().config.resolve(), tomlkit.dumps(document).encode())


def _update_list(stored: Array, wanted: tuple[str, ...]) -> None:
    """Change a list in place, so that the entries which stay keep their comments."""
    for index in reversed(range(len(stored))):
        if stored[index] not in wanted:
            del stored[index]
    for index, entry in enumerate(wanted):
        if stored[index : index + 1] != [entry]:
            stored.insert(index, entry)
    del stored[len(wanted) :]


def _as_list(typed: str) -> Any:
    try:
        return tomllib.loads(f"value = {typed}")["value"]
    except tomllib.TOMLDecodeError:
        raise UsageError('Write a list as `a, b` or as `["a", "b"]`.') from None
