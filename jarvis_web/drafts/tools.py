"""What a model can do with drafts: make one, read one, and propose. It cannot change a file that exists."""

from typing import Annotated

from pydantic import Field

from jarvis_core.model.documents import Pair
from jarvis_core.text.strings import one_line
from jarvis_query.chat.tools.context import ToolContext, ToolError
from jarvis_query.chat.tools.read_tools import Doc, Part
from jarvis_query.chat.tools.tool import Tool
from jarvis_web.drafts.draft import Draft
from jarvis_web.drafts.privacy import inherit_privacy, marked_private, sources_of
from jarvis_web.drafts.proposals import Proposal, Proposals
from jarvis_web.drafts.store import Drafts

_PART_CHARACTERS = 16_000
_DRAFTS_LISTED = 30


def create_draft(
    context: ToolContext,
    file: Annotated[str, Field(description="A .md, .tex, .bib, .txt or .csv name")],
    text: str,
    title: str = "",
    draft: Annotated[str | None, Field(description="To add the file to this draft")] = None,
) -> str:
    """Write a new draft. Cite papers by key, as [@key] or \\cite{key}."""
    drafts = Drafts(context.library.home)
    content = marked_private(file, text) if context.conversation.private else text
    if draft:
        target = _find_draft(context, draft)
        inherit_privacy(target, context.conversation)
        target.create(file, content)
    else:
        target = drafts.create(title, file, content, context.conversation)
    written = target.read(file)

    def undo() -> None:
        if target.path(file).exists() and target.read(file) == written:
            if len(target.names()) > 1:
                target.discard(file)
            else:
                drafts.delete(target)

    context.undo.append(undo)
    _link_to_turn(context, target, file)
    return f"Created {file} in draft {target.id}."


def read_draft(context: ToolContext, draft: str | None = None, file: str | None = None, part: Part = 1) -> str:
    """Read a draft's file, or list the drafts."""
    if not draft:
        return _list_drafts(context)
    found = _find_draft(context, draft)
    name = _file_name(found, file)
    text = found.read(name).text
    end = part * _PART_CHARACTERS
    shown = text[end - _PART_CHARACTERS : end]
    more = f"\nAsk for part={part + 1} to go on." if len(text) > end else ""
    return f"{name}, of {', '.join(found.names())}:\n{shown}{more}"


def propose_edit(
    context: ToolContext,
    draft: Doc,
    new: str,
    old: Annotated[str | None, Field(description="Exact text to replace. Leave out to replace the file.")] = None,
    file: str | None = None,
    reason: str = "",
) -> str:
    """Propose a change to a draft, for the researcher to accept or reject."""
    found = _find_draft(context, draft)
    name = _file_name(found, file)
    content = found.read(name)
    proposals = Proposals(found)
    earlier = proposals.all().get(name)
    # Several edits of one file make one proposal: applying the first of two would make the second stale.
    proposal = Proposal(content, content.text, "")
    if earlier and earlier.based_on == content and old and old in earlier.text:
        proposal = earlier
    text = proposal.text
    if old and text.count(old) != 1:
        raise ToolError(f"`old` must occur exactly once in {name}, and occurs {text.count(old)} times.")
    text = text.replace(old, new) if old else new
    if text == content.text:
        raise ToolError("that changes nothing.")
    inherit_privacy(found, context.conversation)
    proposals.put(name, proposal.followed_by(text, one_line(reason)))

    def undo() -> None:
        if found.safe_path().exists():
            proposals.put(name, earlier)

    context.undo.append(undo)
    _link_to_turn(context, found, name)
    return "Proposed. The file is unchanged until the researcher accepts."


def _list_drafts(context: ToolContext) -> str:
    visible = [draft for draft in Drafts(context.library.home).all() if _may_see(context, draft)]
    for draft in visible:
        _record_sources(context, draft)
    lines = [f"{draft.id} {draft.title}: {', '.join(draft.names())}" for draft in visible[:_DRAFTS_LISTED]]
    return "\n".join(lines) or "There are no drafts."


def _find_draft(context: ToolContext, name: str) -> Draft:
    drafts = Drafts(context.library.home).all()
    matching = [draft for draft in drafts if name == draft.id or name.casefold() in draft.title.casefold()]
    visible = [draft for draft in matching if _may_see(context, draft)]
    if matching and not visible:
        context.refuse(f"The model asked for the draft “{matching[0].title}”, which is private.")
    if len(visible) != 1:
        raise ToolError("no single draft matches. List the drafts to find its id.")
    _record_sources(context, visible[0])
    return visible[0]


def _file_name(draft: Draft, name: str | None) -> str:
    """The name of the file that the model asked for, or of the draft's first file if it named none."""
    name = name or next(iter(draft.names()), "")
    if name not in draft.names():
        raise ToolError(f"the draft's files are {', '.join(draft.names())}.")
    return name


def _may_see(context: ToolContext, draft: Draft) -> bool:
    return context.library.allows(sources_of(draft, context.full_library))


def _record_sources(context: ToolContext, draft: Draft) -> None:
    context.record_sources(sources_of(draft, context.full_library))


def _link_to_turn(context: ToolContext, draft: Draft, name: str) -> None:
    if Pair(draft.id, name) not in context.turn.drafts:
        context.turn.drafts.append(Pair(draft.id, name))


DRAFT_TOOLS = [Tool(function) for function in (create_draft, read_draft, propose_edit)]
