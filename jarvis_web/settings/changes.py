"""Saving the form: every value is checked, and nothing is loosened until the person has accepted it."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, StrictBool, StrictInt

from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.locks import lock
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.llm.models import named_model
from jarvis_core.privacy.redaction import Redactor
from jarvis_core.settings.editing import write_settings
from jarvis_core.settings.loading import (
    HIDDEN,
    InvalidSettingsError,
    ResolvedSetting,
    describe_settings,
    load_settings,
    settings_with,
)
from jarvis_core.settings.model import ENVIRONMENT, KEYS, Settings, value_of
from jarvis_core.settings.typed_paths import typed_path
from jarvis_core.text.names import split_names
from jarvis_core.text.strings import one_line, printable
from jarvis_web.settings.consequences import consequences
from jarvis_web.settings.form import SET_ELSEWHERE, kind_of

SYNCED_SETTINGS = frozenset(
    {"chat.private_vault_dirs", "sync.lookup_metadata"} | {key for key in KEYS if "rag." in key}
)
"""The settings whose change a sync has to carry into the library."""
Value = StrictBool | StrictInt | str | list[str]


class Change(BaseModel):
    value: Value
    was: Value | None = None
    """What the form showed. With it, a setting that has been changed elsewhere since is not overwritten."""


@dataclass(frozen=True)
class SaveOutcome:
    saved: bool = False
    faults: dict[str, str] = field(default_factory=dict)
    """What is wrong, by the setting's key."""
    consequences: list[str] = field(default_factory=list)
    """What the person has yet to accept."""


def save_changes(home: Home, changes: dict[str, Change], accepted: Sequence[str] = ()) -> SaveOutcome:
    for key in changes:
        if key not in KEYS or key in SET_ELSEWHERE:
            raise UsageError(f"The form has no setting `{one_line(key)[:80]}`. Reload the page.")
    values = {key: _cleaned(key, change.value) for key, change in changes.items()}
    with lock(home.create(), "config"):
        faults = _faults_as_typed(home, changes)
        try:
            after = settings_with(home, values)
        except InvalidSettingsError as error:
            return SaveOutcome(faults=_by_changed_key(error, list(changes)) | faults)
        faults = _faults_in_use(after, list(changes)) | faults
        if faults:
            return SaveOutcome(faults=faults)
        to_accept = consequences(home, load_settings(home), after)
        if not set(to_accept) <= set(accepted):
            return SaveOutcome(consequences=to_accept)
        write_settings(home, values, after)
    return SaveOutcome(saved=True)


def _cleaned(key: str, value: Value) -> Any:
    """The value without what pasting brings along: quotes around a path, odd spaces, blank and repeated entries."""
    if isinstance(value, list):
        entries = [unicodedata.normalize("NFC", one_line(entry)) for entry in value]
        if key == "digest.authors":
            entries = split_names("; ".join(entries) + ";")
        return distinct(entry for entry in entries if entry)
    if not isinstance(value, str):
        return value
    if kind_of(key) == "folder":
        return typed_path(value)
    # A prompt's final space counts.
    return printable(value) if key.endswith("_prompt") else one_line(value)


def _faults_as_typed(home: Home, changes: dict[str, Change]) -> dict[str, str]:
    shown = {setting.key: setting for setting in describe_settings(home)}
    redactor = Redactor(home)
    faults = {key: _fault_as_typed(shown[key], change, redactor) for key, change in changes.items()}
    return {key: fault for key, fault in faults.items() if fault}


def _fault_as_typed(shown: ResolvedSetting, change: Change, redactor: Redactor) -> str | None:
    text = str(change.value)
    if shown.origin == ENVIRONMENT.get(shown.key):
        return f"{shown.origin} sets this where Jarvis was started. Change it there, or unset it."
    if change.was is not None and change.was != shown.value:
        return "This has been changed elsewhere since you opened it. Look it over, and save again."
    if HIDDEN in text:
        return "Part of this is hidden. Type the whole value again."
    if kind_of(shown.key) == "secret":
        key = one_line(text)
        return None if key.isascii() and " " not in key else "A key has no spaces or accents. Paste it again."
    if redactor.holds_secret(text) and not shown.key.startswith("services."):
        return "This looks like a key, which would be shown or sent from here. Keys go under Models."
    return None


def _by_changed_key(error: InvalidSettingsError, changed: list[str]) -> dict[str, str]:
    """A fault between two settings is shown at the changed ones of their section."""
    faults: dict[str, str] = {}
    for fault in error.faults:
        keys = [key for key in changed if fault.key in (key, key.partition(".")[0])]
        problem = fault.problem.replace("Input should", "This should").partition(", unable to")[0]
        faults |= dict.fromkeys(keys, f"{problem[0].upper()}{problem[1:]}.")
    if not faults:
        raise error
    return faults


def _faults_in_use(settings: Settings, changed: list[str]) -> dict[str, str]:
    """What is wrong with values that have the right form. The file may hold them, but they would fail when used."""
    faults = {}
    for key in changed:
        value = value_of(settings, key)
        try:
            if key.startswith("services."):
                _check_address(value)
            elif kind_of(key) == "folder" and value:
                _check_output_folder(value)
            elif kind_of(key) == "model":
                _check_model(settings, key, value)
        except JarvisError as error:
            faults[key] = str(error)
    return faults


def _check_address(typed: str) -> None:
    try:
        parts = urlsplit(typed)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in typed
    except ValueError:
        is_sound = False
    if not is_sound:
        raise UsageError("Give an address that begins with http:// or https://.")


def _check_output_folder(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not os.path.isdir(nearest):
        raise UsageError(f"{nearest} is not a folder. Choose another place.")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"Jarvis may not write in {nearest}. Choose another place.")


def _check_model(settings: Settings, key: str, spec: str) -> None:
    if key == "chat.provider" and not spec:
        raise UsageError("Choose a model.")
    means_no_judge = key == "digest.judge_model" and spec.lower() == "none"
    if spec and not means_no_judge:
        named_model(settings, spec)
