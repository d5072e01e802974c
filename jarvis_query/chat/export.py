"""A conversation as a Markdown note."""

from jarvis_core.privacy.gate import Gate, Verdict
from jarvis_core.text.markdown import PRIVATE_FRONTMATTER, escaped, linked, without_embeds
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.evidence.citations import Citation


def conversation_markdown(conversation: Conversation, gate: Gate) -> str:
    blocks = [f"# {escaped(conversation.title)}"]
    if gate.strictest(conversation.as_sources()).verdict != Verdict.PUBLIC:
        blocks.insert(0, PRIVATE_FRONTMATTER)
    for turn in conversation.turns:
        blocks += ["## You", escaped(turn.question), f"## {escaped(turn.served or turn.model)}", answer_markdown(turn)]
    return "\n\n".join(blocks) + "\n"


def answer_markdown(turn: Turn) -> str:
    if turn.answer is None:
        return f"*No answer: {escaped(turn.error or 'it was interrupted.')}*"
    return "\n\n".join(filter(None, (without_embeds(turn.answer), "\n".join(map(_source, turn.citations)))))


def _source(citation: Citation) -> str:
    source = f"- {citation.id}: {linked(citation.place, citation.link)}"
    if citation.verified:
        return source
    missing = f": {', '.join(citation.missing)}" if citation.missing else ""
    return f"{source} — {escaped(f'not verified{missing}. {citation.reason}')}"
