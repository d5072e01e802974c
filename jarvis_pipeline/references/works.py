"""Telling which references, in different papers, cite the same work."""

from collections.abc import Sequence

from jarvis_core.model.identifiers import canonical_ids
from jarvis_core.model.references import CitedWork
from jarvis_core.text.strings import squash
from jarvis_pipeline.references.linking import DISTINCTIVE_TITLE, surname_of


def work_numbers(cited: Sequence[CitedWork], held_ids: list[str | None]) -> list[int]:
    """For each reference, the index of the first that cites the same work.

    Two do if they share a held paper, an identifier, a title and author, or an author and place, even through a third.
    """
    parents = list(range(len(cited)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    first_with_key: dict[object, int] = {}
    for index, (work, held_id) in enumerate(zip(cited, held_ids, strict=True)):
        for key in [("held", held_id)] if held_id else _keys(work):
            earlier, later = sorted((root(first_with_key.setdefault(key, index)), root(index)))
            parents[later] = earlier
    return [root(index) for index in range(len(cited))]


def _keys(work: CitedWork) -> list[object]:
    surname = surname_of(work.first_family_name)
    title = squash(work.title or "")
    # A DOI that was cut short can be that of a whole journal, so one counts only together with the year.
    keys: list[object] = [(identifier, work.year) for identifier in canonical_ids(work.doi, work.arxiv_id)]
    if len(title) >= DISTINCTIVE_TITLE:
        keys.append((title, surname))
    elif title and work.year:
        keys.append((title, surname, work.year))
    if surname and work.year and work.volume and work.first_page:
        keys.append((surname, work.year, work.volume, work.first_page))
    return keys
