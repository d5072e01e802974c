"""Finishing the word that is being typed."""

import re

from jarvis_core.snapshot.snapshot import Snapshot

_SHORTEST = 3


def completed(snapshot: Snapshot, typed: str) -> str:
    """The query with its last word replaced, if that word is in no document, as `fermen` is not.

    It becomes the most used term that begins with it or, failing that, a term that it begins with.
    """
    last = re.search(rf"(?<![^\s(])[^\W\d_]{{{_SHORTEST},}}\Z", typed)
    if not last or any(snapshot.searcher.doc_freq("words", term) for term in snapshot.analyser.terms(last[0])):
        return typed
    word = snapshot.analyser.squash(last[0])
    if not word:
        return typed
    longer = (term for term, _ in snapshot.searcher.terms_with_prefix("words", word, limit=1))
    # `fermentati` has run past its stem.
    stems = (word[:end] for end in range(len(word) - 1, max(len(word) - 6, _SHORTEST + 1), -1))
    shorter = (stem for stem in stems if snapshot.searcher.doc_freq("words", stem))
    return typed[: last.start()] + (next(longer, None) or next(shorter, last[0]))
