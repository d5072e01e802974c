"""`setup`."""

from typing import Annotated

from typer import Argument, Option

Texts = list[str] | None


def setup(
    sources: Annotated[
        Texts, Argument(metavar="SOURCE", help="Folders, Zotero's data directory, or .bib, .ris or .json exports.")
    ] = None,
    vault: Annotated[Texts, Option(metavar="FOLDER", help="An Obsidian vault. Repeat it for several.")] = None,
    zotero: Annotated[bool | None, Option(help="Read the library that Zotero's own settings name.")] = None,
    private: Annotated[Texts, Option(metavar="FOLDER", help="One more private folder, by name or path.")] = None,
    model: Annotated[str | None, Option(metavar="SPEC", help="The `provider:model` that answers questions.")] = None,
    arxiv: Annotated[Texts, Option(metavar="CATEGORY", help="Turn the digest on, with these categories.")] = None,
    pubmed: Annotated[Texts, Option(metavar="QUERY", help="Turn the digest on, with this query.")] = None,
    interest: Annotated[Texts, Option(metavar="PHRASE", help="Something that the digest should favour.")] = None,
    lookups: Annotated[bool | None, Option(help="Ask the services for records and retractions.")] = None,
    service: Annotated[bool | None, Option(help="Run `jarvis service install`, which finishes the sync.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Ask nothing, and use what is found on this machine.")] = False,
    sync: Annotated[bool, Option(help="Start the first sync.")] = True,
    quick: Annotated[bool, Option("--quick", help="Stop once everything is searchable by keyword.")] = False,
) -> None:
    """Find Zotero, Obsidian and Ollama, ask a few questions, and start the first sync. Run it again to add more."""
    from jarvis_cli.setup.steps import Flags, set_up

    digest = {"arxiv_categories": arxiv, "pubmed_queries": pubmed, "interests": interest}
    flags = Flags(
        sources=sources or [],
        vaults=vault or [],
        zotero=zotero,
        private=private or [],
        model=model,
        digest={f"digest.{name}": values or [] for name, values in digest.items()},
        lookups=lookups,
        service=service,
        yes=yes,
        sync=sync,
        quick=quick,
    )
    set_up(flags)
