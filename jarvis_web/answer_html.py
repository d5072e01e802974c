"""A model's answer as HTML, with a mark on each citation that says whether its passage supports it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from jarvis_query.evidence.answer_check import check_markers
from jarvis_query.evidence.citations import Citation
from jarvis_web.markdown_html import new_parser, to_html

_MARKER = re.compile(r"\[P(?P<number>\d+)(?P<doubt>[?≠]?)\](?P<punctuation>[.,;:)]*)")
_SIGNS = {"supported": "✓", "differs": "≠", "not found": "?", "unchecked": "?"}
_VERDICTS_BY_DOUBT = {"": "supported", "≠": "differs", "?": "not found"}
_LABELS = {
    "supported": "supported",
    "differs": "says something else",
    "not found": "not found there",
    "unchecked": "not checked",
}

MarkerWriter = Callable[[re.Match[str]], str]


def answer_html(answer: str, citations: Sequence[Citation]) -> str:
    """A finished answer. A marker is drawn as verified only if the check saw it, and its claim is supported."""
    by_id = {citation.id: citation for citation in citations}

    def checked(marker: re.Match[str]) -> str:
        return _chip(marker, _VERDICTS_BY_DOUBT[marker["doubt"]]) if _id(marker) in by_id else _unknown_chip(marker)

    def disguised(marker: re.Match[str]) -> str:
        return _chip(marker, "unchecked") if _id(marker) in by_id else _unknown_chip(marker)

    return _render(_with_own_doubts(answer, by_id), checked, disguised)


def pending_answer_html(partial: str) -> str:
    """An unfinished answer, with a plain number for each citation, since none is checked yet."""

    def plain(marker: re.Match[str]) -> str:
        return f'<span class="cite">{marker["number"]}</span>{marker["punctuation"]}'

    return _render(partial, plain, plain)


def _id(marker: re.Match[str]) -> str:
    return f"P{marker['number']}"


def _with_own_doubts(answer: str, citations: dict[str, Citation]) -> str:
    """The answer with `≠` in each marker whose own claim differs, and `?` in any other that is not supported."""
    # A citation holds only the worst verdict of its markers, so where it has several they are judged again.
    uses = Counter(_id(marker) for marker in _MARKER.finditer(answer))
    mixed = {cited for cited, citation in citations.items() if not citation.verified and uses[cited] > 1}
    own_verdicts = _verdicts_by_end(answer, citations) if mixed else {}

    def rewritten(marker: re.Match[str]) -> str:
        cited = _id(marker)
        if cited not in citations:
            return marker[0]
        verdict = own_verdicts.get(marker.start("punctuation")) if cited in mixed else citations[cited].verdict
        if verdict == "supported" and not marker["doubt"]:
            return marker[0]
        doubt = "≠" if verdict == "differs" else "?"
        return f"[{cited}{doubt}]{marker['punctuation']}"

    return _MARKER.sub(rewritten, answer)


def _verdicts_by_end(answer: str, citations: dict[str, Citation]) -> dict[int, str]:
    """Each marker's verdict, by the offset at which the marker ends."""

    def plain(marker: re.Match[str]) -> str:
        kept = f"[{_id(marker)}]" if _id(marker) in citations else ""
        # The padding keeps every offset.
        return (kept + marker["punctuation"]).rjust(len(marker[0]))

    checks = check_markers(_MARKER.sub(plain, answer), citations)
    return {check.end: check.judgement.verdict for check in checks}


def _chip(marker: re.Match[str], verdict: str) -> str:
    number = marker["number"]
    state = "verified" if verdict == "supported" else "doubted"
    attributes = f'data-cite="P{number}" data-verdict="{verdict}" aria-label="Passage {number}, {_LABELS[verdict]}"'
    sign = f'<span class="cite-sign">{_SIGNS[verdict]}</span>'
    button = f'<button class="cite {state}" {attributes}>{number}{sign}</button>'
    return f'<span class="unbroken">{button}{marker["punctuation"]}</span>'


def _unknown_chip(marker: re.Match[str]) -> str:
    attributes = 'class="cite doubted" data-verdict="unknown" title="No such passage was found for this answer"'
    return f'<span {attributes}>{marker["number"]}<span class="cite-sign">?</span></span>{marker["punctuation"]}'


def _render(answer: str, literal: MarkerWriter, disguised: MarkerWriter) -> str:
    """`literal` writes the markers that stand in the source, where the check rewrites each one that it has seen.

    `disguised` writes those that only read as markers once Markdown has undone an escape or an entity.
    """

    def marker(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        return literal(tokens[index].meta["match"])

    parser = new_parser(lambda escaped: _MARKER.sub(disguised, escaped))
    parser.inline.ruler.before("link", "marker", _marker_rule)
    parser.block.ruler.at("reference", _reference_unless_marker)
    parser.add_render_rule("marker", marker)
    return to_html(parser, answer)


def _marker_rule(state: StateInline, silent: bool) -> bool:
    match = _MARKER.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("marker", "", 0).meta["match"] = match
    state.pos = match.end()
    return True


def _reference_unless_marker(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Markdown would take a line such as `[P1]: Smith` for the definition of a link, and show nothing of it."""
    starts_with_marker = _MARKER.match(state.src, state.bMarks[line] + state.tShift[line])
    return not starts_with_marker and reference(state, line, end_line, silent)
