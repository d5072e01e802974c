"""The text of one version of a paper, in which the highlights of another are looked for."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from jarvis_core.text.anchors import Anchor, anchor_at, find_anchor, letters, occurrences
from jarvis_core.text.passages import find_passage, unnumbered_letters

_PHRASE_LETTERS = 12
_LANDMARKS = 7
_LANDMARK_LETTERS = 40


class VersionText:
    def __init__(self, page_texts: Sequence[str]) -> None:
        self._texts = page_texts

    def anchor_of(self, quote: str, page: int) -> Anchor:
        """A quotation from this version with the words around it, which tell it from a like one in another version."""
        words = letters(quote)
        on_page = self._letters_of(page)
        starts = list(occurrences(words, on_page)) if words else []
        if len(starts) == 1:
            return anchor_at(page, on_page, range(starts[0], starts[0] + len(words)))
        return Anchor(page, words, "", "")

    def landmarks_of(self, page: int) -> list[Anchor]:
        """Runs of words from all over a page, by which another version's page with the same content is known."""
        on_page = self._letters_of(page)
        room = len(on_page) - _LANDMARK_LETTERS
        starts = [room * step // (_LANDMARKS + 1) for step in range(1, _LANDMARKS + 1)] if room > 0 else []
        return [anchor_at(page, on_page, range(start, start + _LANDMARK_LETTERS)) for start in starts]

    def page_of(self, anchors: Sequence[Anchor], quote: str = "") -> int | None:
        """The page of this version on which a passage begins. None if it has changed, is gone, or is in doubt."""
        places = [find_anchor(anchor, self._letters) if anchor.words else None for anchor in anchors]
        if places and places[0] and all(places):
            return places[0].page
        parts = find_passage(quote, self._unnumbered)
        return parts[0].page if parts else None

    def best_landmark(self, landmarks: Sequence[Anchor]) -> Anchor | None:
        """One of the landmarks that are on the page of this version which has the most of them."""
        pages = {landmark: self.page_of([landmark]) for landmark in landmarks}
        commonest = Counter(filter(None, pages.values())).most_common(1)
        return next(landmark for landmark in landmarks if pages[landmark] == commonest[0][0]) if commonest else None

    def only_page_with(self, quote: str) -> int | None:
        """The page of a phrase that occurs once. If it does so in two versions, it needs no context to be the same."""
        words = letters(quote)
        if len(words) < _PHRASE_LETTERS:
            return None
        pages = [number for number, page in enumerate(self._letters, 1) for _ in occurrences(words, page)]
        return pages[0] if len(pages) == 1 else None

    def has(self, quote: str) -> bool:
        words = letters(quote)
        return any(words in page for page in (*self._letters, *self._unnumbered))

    def _letters_of(self, page: int) -> str:
        return self._letters[page - 1] if 0 < page <= len(self._texts) else ""

    @cached_property
    def _letters(self) -> list[str]:
        return [letters(text) for text in self._texts]

    @cached_property
    def _unnumbered(self) -> list[str]:
        return [unnumbered_letters(text) for text in self._texts]
