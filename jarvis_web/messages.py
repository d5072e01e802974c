"""Rewording for the screen the messages that were written with a terminal in mind."""

import re
from collections.abc import Iterable

from jarvis_core.home.paths import Home
from jarvis_core.privacy.sources import Source
from jarvis_web.settings.form import place_of

_DOC_ID = r"[0-9a-f]{12}"
_DRAFT_ID = r"\d{8}-[0-9a-f]{6}"
_SETTING = re.compile(r"`(\w+\.\w+)`")
_OWN_ID = re.compile(rf"(?<![\w/.-])(?:{_DOC_ID}|{_DRAFT_ID})(?![\w/-])")
# A path in the home has no space, apart from the name of an upload or a digest, which is left where it stands.
_IN_HOME = (
    (r"/user/uploads/[0-9a-f]+/", ""),
    (r"/user/digests/(?=Digest )", ""),
    (r"/user/drafts/[^/\s]+/", ""),
    (r"/user/downloads/\S*\w", "the downloaded file"),
    (r"/(?:derived|dagster|locks)\b(?:\S*\w)?", "a working file of the library"),
    (r"/config\.toml", "config.toml"),
    (r"/user/(library\.json|ratings\.json|privacy\S*\w|conversations/\S*\w)", r"the library's user/\1"),
    (r"/user\b(?:\S*\w)?", "a file of the library"),
    (r"(?![\w/-]|\.\w)", "the library's folder"),
)
_ON_SCREEN = (
    (rf"run `jarvis set-meta {_DOC_ID} --no-private`", "make it public in its record"),
    (r"There is no library in .* yet\. Run .* to make one\.", "The library is empty. Add a folder in Settings."),
    (r"`jarvis sources forget` drops a folder", "Settings can stop reading it"),
    (r"Run `jarvis sync` on it", "Add it in Settings, under Sources"),
    (r"run `jarvis import`", "add it in Settings, under Sources"),
    (r"run `jarvis sync --retry`", "try it again"),
    (r"Run `jarvis sync`", "Sync the library"),
    (r"run `jarvis sync`", "sync the library"),
    (r"`jarvis sync`", "a sync"),
    (rf"No document matches `{_DOC_ID}`\.", "That document is not in the library."),
    (r" `jarvis list` shows what the library holds\.", ""),
    (r"has no key\. Set \w+ or `auth\.\w+`", "has no key. Add one in Settings, under Models"),
    (r"Set OPENAI_BASE_URL, or OPENAI_API_KEY", "Add either in Settings, under Models"),
)


def for_screen(home: Home, message: str) -> str:
    """The message without paths inside the home, and with advice that can be followed in the app.

    The person's own paths stay, since they say which file is meant.
    """
    for pattern, replacement in _ON_SCREEN:
        message = re.sub(pattern, replacement, message)
    for pattern, replacement in _IN_HOME:
        message = re.sub(re.escape(str(home.root)) + pattern, replacement, message)
    if "config.toml" in message:
        # The file has to be corrected by hand, and there a setting goes by its key.
        return message
    return _SETTING.sub(lambda named: place_of(named[1]) or named[0], message)


def with_titles(step: str, sources: Iterable[Source]) -> str:
    """A step of an answer, with the title in place of each id by which the model named a document or a draft."""
    titles = {source.doc_id.removeprefix("draft:"): source.title for source in sources}

    def title(found: re.Match[str]) -> str:
        unknown = "a document" if re.fullmatch(_DOC_ID, found[0]) else "a draft"
        return titles.get(found[0]) or unknown

    return _OWN_ID.sub(title, step)
