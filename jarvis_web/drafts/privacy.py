"""A draft is as private as the most private thing that went into it."""

from jarvis_core.model.documents import Pair
from jarvis_core.privacy.marks import declares_private
from jarvis_core.privacy.sources import Source
from jarvis_core.text.markdown import PRIVATE_FRONTMATTER
from jarvis_core.text.notes import parse_note
from jarvis_query.chat.conversation import Conversation
from jarvis_query.library import Library
from jarvis_web.drafts.bibliography import cited_papers, texts_of
from jarvis_web.drafts.draft import Draft

_TEX_MARK = "% private: true"


def inherit_privacy(draft: Draft, conversation: Conversation) -> None:
    """Give a draft the privacy and the sources of a conversation that writes in it."""
    with draft.editing_metadata() as metadata:
        metadata.private |= conversation.private
        metadata.sources += [source for source in conversation.sources if source not in metadata.sources]


def sources_of(draft: Draft, library: Library) -> list[Source]:
    """The draft itself, what its conversations had read, and the papers that it cites."""
    metadata = draft.metadata
    texts = texts_of(draft)
    private = metadata.private or any(says_private(name, text) for name, text in texts.items())
    cited = map(Source.of, cited_papers(texts, library).values())
    files = [Pair(str(draft.folder / name), "") for name in texts]
    itself = Source(
        doc_id=f"draft:{draft.id}",
        title=metadata.title,
        source=str(draft.folder),
        private=private,
        content_hash="",
        read_from=files,
    )
    return [itself, *metadata.sources, *cited]


def marked_private(name: str, text: str) -> str:
    """The text with a mark that keeps a copy private in a vault. A table or plain text has no place for one."""
    if says_private(name, text) or name.lower().endswith((".csv", ".txt")):
        return text
    if not name.lower().endswith(".md"):
        return f"{_TEX_MARK}\n{text}"
    if text.startswith("---\n"):
        return text.replace("---\n", "---\nprivate: true\n", 1)
    return f"{PRIVATE_FRONTMATTER}\n{text}"


def says_private(name: str, text: str) -> bool:
    if name.lower().endswith((".md", ".txt")):
        # With either of these, `parse_note` would refuse the text as a binary file.
        readable = text.replace("\0", "").removeprefix("%PDF-")
        return declares_private(parse_note(readable.encode()))
    return _TEX_MARK in text
