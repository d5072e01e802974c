"""The questions of `setup`. An empty answer leaves things as they are."""

from collections.abc import Callable
from functools import partial

import typer

from jarvis_cli.setup.answers import Answers
from jarvis_cli.setup.discovery import Found
from jarvis_core.errors import UsageError
from jarvis_core.process.commands import warn
from jarvis_core.text.strings import printable


def offer_zotero(answers: Answers, found: Found, agrees: Callable[[str], bool]) -> None:
    if found.zotero and not answers.reads(found.zotero) and agrees("Read Zotero's papers and highlights?"):
        try:
            answers.add_source(str(found.zotero))
        except UsageError as error:
            warn(f"{error} Going on without it.")


def offer_vaults(answers: Answers, found: Found, agrees: Callable[[str], bool]) -> None:
    for vault in found.vaults:
        if not answers.reads(vault) and agrees(f"Read the vault {vault}?"):
            answers.add_vault(str(vault))


def suggested_model(answers: Answers, found: Found) -> str:
    """Ollama's best, unless the person has chosen a model before."""
    chat = answers.settings.chat
    has_chosen = chat.ollama_model or chat.provider != "ollama"
    return found.models[0] if found.models and not has_chosen else ""


def ask_for_sources(answers: Answers) -> None:
    question = "A folder of papers or notes, or a .bib, .ris or .json export"
    while _ask(f"{question} (Enter to go on)", answers.add_source):
        question = "Another"


def ask_for_private_folders(answers: Answers) -> None:
    known = ", ".join(answers.settings.chat.private_vault_dirs) or "none"
    question = f"Folders that no cloud model may see: {known}. Another, by name or path"
    while _ask(f"{question} (Enter to go on)", answers.add_private_folder):
        question = "Another"


def ask_for_model(answers: Answers, found: Found) -> None:
    if suggested := suggested_model(answers, found):
        _ask("The model that answers questions", answers.choose_model, suggested)


def ask_for_digest(answers: Answers) -> None:
    if answers.settings.digest.has_feeds or not confirm("Write a weekly digest of new papers?"):
        return
    _ask("arXiv categories, such as cs.LG, q-bio.* (or Enter)", partial(answers.extend, "digest.arxiv_categories"))
    _ask("A PubMed query (or Enter)", partial(answers.extend, "digest.pubmed_queries"))
    _ask("Your interests, with semicolons between (or Enter)", partial(answers.extend, "digest.interests"))


def ask_for_lookups(answers: Answers) -> None:
    question = "Check for retractions? Public papers' identifiers are sent to Crossref, arXiv and bioRxiv."
    if not answers.settings.sync.lookup_metadata and confirm(question, default=False):
        answers.changes["sync.lookup_metadata"] = True


def confirm(question: str, *, default: bool = True) -> bool:
    return typer.confirm(printable(question), default=default, err=True)


def _ask(question: str, take: Callable[[str], None], default: str = "") -> bool:
    """Ask until `take` accepts the answer. Returns whether there was one."""
    while answer := typer.prompt(printable(question), default=default, show_default=bool(default), err=True).strip():
        try:
            take(answer)
        except UsageError as error:
            warn(str(error))
        else:
            return True
    return False
