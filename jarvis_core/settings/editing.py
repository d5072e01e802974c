"""Changing one key of `config.toml` and leaving the rest as the user wrote it."""

import tomllib
from typing import Any

import tomlkit

from jarvis_core.errors import UsageError
from jarvis_core.home.files import write_bytes
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.llm.prompts.history import History, require_unchanged
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.settings.loading import config_text, parse_config, unknown_key, validate
from jarvis_core.settings.model import KEYS, SECTIONS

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
    section, name = key.split(".")
    text = config_text(home)
    values = parse_config(text, str(home.config))
    is_list = SECTIONS[section].model_fields[name].annotation == tuple[str, ...]
    value = _as_list(typed) if is_list and typed.lstrip().startswith("[") else typed
    # Faults elsewhere in the file must not stop this key from being corrected.
    same_section = {other: values[other] for other in values if other in KEYS and other.startswith(f"{section}.")}
    settings = validate(same_section | {key: value}, "Not set")
    checked = getattr(getattr(settings, section), name)
    document = tomlkit.parse(text)
    table = document.setdefault(section, tomlkit.table())
    if isinstance(checked, tuple):
        table[name] = list(checked)
    elif isinstance(checked, int):
        table[name] = checked
    else:
        table[name] = typed
    write_bytes(home.create().config.resolve(), tomlkit.dumps(document).encode())


def _as_list(typed: str) -> Any:
    try:
        return tomllib.loads(f"value = {typed}")["value"]
    except tomllib.TOMLDecodeError:
        raise UsageError('Write a list as `a, b` or as `["a", "b"]`.') from None
