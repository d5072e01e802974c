"""Resolving settings, and saying where each came from."""

import difflib
import os
import re
import tomllib
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home, absolute
from jarvis_core.settings.model import ENVIRONMENT, KEYS, SECTIONS, Settings

HIDDEN = "(hidden)"
_URL_PASSWORD = re.compile(r"://[^/:@]*:([^/]+)@")


@dataclass(frozen=True)
class ResolvedSetting:
    key: str
    value: Any
    origin: str


@dataclass(frozen=True)
class Fault:
    key: str
    """The setting, or its section if the fault is between two settings."""
    problem: str


class InvalidSettingsError(JarvisError):
    def __init__(self, where: str, faults: list[Fault]) -> None:
        super().__init__("\n".join(f"{where}: {fault.key}: {fault.problem}." for fault in faults))
        self.faults = faults


def load_settings(home: Home) -> Settings:
    return validate(_from_file(home) | _from_environment(), str(home.config))


def settings_with(home: Home, changes: dict[str, Any]) -> Settings:
    """The settings as they would apply with these changes to the file."""
    return validate(_from_file(home) | changes | _from_environment(), str(home.config))


def describe_settings(home: Home) -> list[ResolvedSetting]:
    """Every setting as it applies now. Secrets are hidden, also where one was pasted into another key."""
    origins = dict.fromkeys(_from_file(home), "config.toml")
    origins |= {key: ENVIRONMENT[key] for key in _from_environment()}
    values = load_settings(home).model_dump(mode="json")
    secrets = known_secrets(home)
    described = []
    for key in KEYS:
        section, name = key.split(".")
        value = values[section][name]
        if value and (section == "auth" or any(secret in str(value) for secret in secrets)):
            value = HIDDEN
        described.append(ResolvedSetting(key, value, origins.get(key, "default")))
    return described


def known_secrets(home: Home) -> list[str]:
    """Every key that is given, also one that another overrides, and every password inside a service's URL."""
    return _secrets_in(_from_file(home)) + environment_secrets()


def environment_secrets() -> list[str]:
    return _secrets_in(_from_environment())


def _secrets_in(values: dict[str, Any]) -> list[str]:
    keys = []
    passwords = []
    for setting, value in values.items():
        text = str(value).strip()
        if setting.startswith("auth.") and text:
            keys.append(text)
        elif setting.startswith("services."):
            passwords += _URL_PASSWORD.findall(text)[:1]
    return keys + passwords


def config_text(home: Home) -> str:
    try:
        return home.config.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise JarvisError(f"{home.config} is not UTF-8, which TOML requires. Save it as UTF-8.") from None


def parse_config(text: str, where: str) -> dict[str, Any]:
    """The file's values by `section.key`."""
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise JarvisError(f"{where} is not valid TOML: {error}. Correct that line.") from None
    values: dict[str, Any] = {}
    for name, table in tables.items():
        if isinstance(table, dict):
            values |= {f"{name}.{key}": value for key, value in table.items()}
        else:
            values[name] = table
    return values


def validate(values: dict[str, Any], where: str) -> Settings:
    if unknown := [key for key in values if key not in KEYS]:
        raise JarvisError("\n".join(f"{where}: {unknown_key(key)}" for key in unknown))
    tables: dict[str, dict[str, Any]] = {name: {} for name in SECTIONS}
    for key, value in values.items():
        section, name = key.split(".")
        tables[section][name] = value
    try:
        return Settings.model_validate(tables)
    except ValidationError as error:
        # The offending value is left out, since it may be a secret.
        faults = [
            Fault(".".join(map(str, fault["loc"][:2])), fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()
        ]
        raise InvalidSettingsError(where, faults) from None


def unknown_key(key: str) -> str:
    """The message for a key that is not a setting, which suggests the most similar one."""

    def similarity(known: str) -> tuple[float, float]:
        by_name = difflib.SequenceMatcher(None, key.lower().rpartition(".")[2], known.rpartition(".")[2])
        by_full_key = difflib.SequenceMatcher(None, key.lower(), known)
        return by_name.ratio(), by_full_key.ratio()

    section, name = max(KEYS, key=similarity).split(".")
    return f"there is no setting `{key}`. Did you mean `{section}.{name}` (`{name}` under `[{section}]`)?"


def _from_file(home: Home) -> dict[str, Any]:
    return parse_config(config_text(home), str(home.config))


def _from_environment() -> dict[str, str]:
    values = {}
    for key, variable in ENVIRONMENT.items():
        if value := os.environ.get(variable):
            values[key] = str(absolute(value)) if key.endswith(("_path", "_dir")) else value
    return values
