"""What a model can do with drafts: make one, read one, and propose. It cannot change a file that exists."""

from typing import Annotated

from pydantic import Field

from jarvis_core.model.documents import Pair
from jarvis_core.text.strings import one_line
from jarvis_query.chat.tools.context import ToolContext, ToolError
from jarvis_query.chat.tools.read_tools import Doc, Part
from jarvis_query.chat.tools.tool import Tool
from jarvis_web.drafts.draft import Draft
from jarvis_web.drafts.privacy import inherit, marked_private, sources_of
from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.store import Drafts

_CHARACTERS = 16_000
_LISTED = 30


def create_draft(
    context: ToolContext,
    file: Annotated[str, Field(description="A .md, .tex, .bib, .txt or .csv name")],
    text: str,
    title: str = "",
    draft: Annotated[str | None, Field(description="To add the file to this draft")] = None,
) -> str:
    """Write a new draft. Cite papers by key, as [@key] or \\cite{key}."""
    drafts, content = (
        Drafts(context.library.home),
        marked_private(file, text) if context.conversation.private else text,
    )
    if draft:
        made = _find(context, draft)
        inherit(made, context.conversation)
        made.create(file, content)
    else:
        made = drafts.create(title, file, content, context.conversation)
    written = made.read(file)

    def take_back() -> None:
        if made.path(file).exists() and made.read(file) == written:
            if len(made.names()) > 1:
                made.discard(file)
            else:
                drafts.delete(made)

    context.undo.append(take_back)
    _link(context, made, file)
    return f"Created {file} in draft {made.id}."


def read_draft(context: ToolContext, draft: str | None = None, file: str | None = None, part: Part = 1) -> str:
    """Read a draft's file, or list the drafts."""
    if not draft:
        visible = [found for found in Drafts(context.library.home).all() if _may_see(context, found)]
        for found in visible:
            _record(context, found)
        lines = [f"{found.id} {found.title}: {', '.join(found.names())}" for found in visible[:_LISTED]]
        return "\n".join(lines) or "There are no drafts."
    found = _find(context, draft)
    name = _file(found, file)
    text = found.read(name).text
    more = f"\nAsk for part={part + 1} to go on." if len(text) > part * _CHARACTERS else ""
    return f"{name}, of {', '.join(found.names())}:\n{text[(part - 1) * _CHARACTERS : part * _CHARACTERS]}{more}"


def propose_edit(
    context: ToolContext,
    draft: Doc,
    new: str,
    old: Annotated[str | None, Field(description="Exact text to replace. Leave out to replace the file.")] = None,
    file: str | None = None,
    reason: str = "",
) -> str:
    """Propose a change to a draft, for the researcher to accept or reject."""
    found = _find(context, draft)
    name = _file(found, file)
    content = found.read(name)
    proposals = Proposals(found)
    earlier = proposals.all().get(name)
    # Several edits of one file make one proposal: applying the first of two would make the second stale.
    text = earlier.text if earlier and earlier.based_on == content and (old or "") in earlier.text else content.text
    if old and text.count(old) != 1:
        raise ToolError(f"`old` must occur exactly once in {name}, and occurs {text.count(old)} times.")
    text = text.replace(old, new) if old else new
    if text == content.text:
        raise ToolError("that changes nothing.")
    inherit(found, context.conversation)
    proposals.put(name, Proposal(content, text, one_line(reason)))
    context.undo.append(lambda: proposals.put(name, earlier) if found.inside().exists() else None)
    _link(context, found, name)
    return "Proposed. The file is unchanged until the researcher accepts."


def _find(context: ToolContext, name: str) -> Draft:
    drafts = Drafts(context.library.home).all()
    matching = [draft for draft in drafts if name == draft.id or name.casefold() in draft.title.casefold()]
    visible = [draft for draft in matching if _may_see(context, draft)]
    if matching and not visible:
        context.refuse(f"The model asked for the draft “{matching[0].title}”, which is private.")
    if len(visible) != 1:
        raise ToolError("no single draft matches. List the drafts to find its id.")
    _record(context, visible[0])
    return visible[0]


def _file(draft: Draft, name: str | None) -> str:
    name = name or next(iter(draft.names()), "")
    if name not in draft.names():
        raise ToolError(f"the draft's files are {', '.join(draft.names())}.")
    return name


def _may_see(context: ToolContext, draft: Draft) -> bool:
    return context.library.allows(sources_of(draft, context.full_library))


def _record(context: ToolContext, draft: Draft) -> None:
    context.record_sources(sources_of(draft, context.full_library))


def _link(context: ToolContext, draft: Draft, name: str) -> None:
    if Pair(draft.id, name) not in context.turn.drafts:
        context.turn.drafts.append(Pair(draft.id, name))


DRAFT_TOOLS = [Tool(function) for function in (create_draft, read_draft, propose_edit)]
