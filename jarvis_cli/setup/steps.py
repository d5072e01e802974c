"""What `setup` does, in order."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from jarvis_cli.service import command as service
from jarvis_cli.setup import questions
from jarvis_cli.setup.answers import Answers
from jarvis_cli.setup.discovery import Found, discover
from jarvis_core.errors import JarvisError, UsageError
from jarvis_core.home.paths import Home
from jarvis_core.llm.models import is_local, missing_setup, named_model
from jarvis_core.model.sources import listed_sources
from jarvis_core.process.background import is_attended
from jarvis_core.process.commands import say, warn
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_pipeline.cli import sync_commands
from jarvis_pipeline.fetch.bibliographies.zotero_profile import find_database


@dataclass(frozen=True, kw_only=True)
class Flags:
    """None, or an empty list, leaves the answer to a question."""

    sources: list[str]
    vaults: list[str]
    zotero: bool | None
    private: list[str]
    model: str | None
    digest: dict[str, list[str]]
    """What to add to the digest's lists, by setting."""
    lookups: bool | None
    service: bool | None
    yes: bool
    sync: bool
    quick: bool


def set_up(flags: Flags) -> None:
    home = Home.locate()
    answers = Answers(home, load_settings(home))
    _take_flags(answers, flags)
    found = discover(home, answers.settings)
    warn("\n".join(found.lines()) + "\n")
    is_asking = _has_terminal() and not flags.yes
    if is_asking:
        _ask(answers, flags, found)
    elif flags.yes:
        _take_what_was_found(answers, flags, found)
    if not answers.has_sources():
        raise UsageError(
            "There is nothing to read, so nothing was set. Run `jarvis setup FOLDER`, or add --yes for what was found."
        )
    installs = flags.service
    if installs is None and is_asking and not service.manager_for(home).file.exists():
        installs = questions.confirm("Keep the library current in the background, from each login?")
    _print_summary(home, answers.save())
    if flags.sync:
        sync_commands.sync(quick=True)
    is_installed = bool(installs) and _install_service(is_required=not is_asking)
    _print_next_steps(home)
    if flags.sync and not (flags.quick or is_installed or is_attended(home)):
        warn("The sync goes on. You can search meanwhile, in another terminal, and Ctrl-C keeps what is done.")
        sync_commands.sync()


def _has_terminal() -> bool:
    return sys.stdin.isatty()


def _take_flags(answers: Answers, flags: Flags) -> None:
    for vault in flags.vaults:
        answers.add_vault(vault)
    for source in flags.sources:
        answers.add_source(source)
    if flags.zotero:
        answers.add_source(str(find_database(None)))
    for folder in flags.private:
        answers.add_private_folder(folder)
    if flags.model:
        answers.choose_model(flags.model)
    for key, values in flags.digest.items():
        for value in values:
            answers.extend(key, value)
    if flags.lookups is not None:
        answers.changes["sync.lookup_metadata"] = flags.lookups


def _ask(answers: Answers, flags: Flags, found: Found) -> None:
    if flags.zotero is None:
        questions.offer_zotero(answers, found, questions.confirm)
    if not flags.vaults:
        questions.offer_vaults(answers, found, questions.confirm)
    if not flags.sources:
        questions.ask_for_sources(answers)
    if not flags.private:
        questions.ask_for_private_folders(answers)
    if not flags.model:
        questions.ask_for_model(answers, found)
    if not any(flags.digest.values()):
        questions.ask_for_digest(answers)
    if flags.lookups is None:
        questions.ask_for_lookups(answers)


def _take_what_was_found(answers: Answers, flags: Flags, found: Found) -> None:
    if flags.zotero is None:
        questions.offer_zotero(answers, found, lambda question: True)
    if not flags.vaults:
        questions.offer_vaults(answers, found, lambda question: True)
    if not flags.model and (suggested := questions.suggested_model(answers, found)):
        answers.choose_model(suggested)


def _install_service(*, is_required: bool) -> bool:
    try:
        service.install()
    except JarvisError as error:
        if is_required:
            raise
        warn(str(error))
        return False
    return True


def _print_summary(home: Home, settings: Settings) -> None:
    model = named_model(settings)
    say(f"\nThe settings are in {home.config}.")
    for source in listed_sources(home, settings):
        say(f"Reads:    {source.path}")
    say(f"Private:  {', '.join(settings.chat.private_vault_dirs) or 'no folder'}")
    say(f"Model:    {model.spec if model.name else 'the newest in Ollama'}")
    if not is_local(model, settings.chat):
        say(f"          Your questions, and passages of public documents, are sent to {model.host}.")
    say(f"Digest:   {'weekly' if settings.digest.enabled else 'off'}")
    say(f"Look-ups: {'on' if settings.sync.lookup_metadata else 'off'}\n")
    if problem := missing_setup(model):
        warn(problem)


def _print_next_steps(home: Home) -> None:
    script = Path(sys.executable).with_name("jarvis")
    command, *arguments = [str(script)] if script.exists() else [sys.executable, "-P", "-m", "jarvis_cli"]
    entry = {"command": command, "args": [*arguments, "mcp"], "env": {"JARVIS_HOME": str(home.root)}}
    say("\nFor a desktop client, add this to its MCP settings. It sees nothing private.\n")
    say(json.dumps({"mcpServers": {"jarvis": entry}}, indent=2))
    say('\nNext: `jarvis search "a question"`, or `jarvis web`.')
