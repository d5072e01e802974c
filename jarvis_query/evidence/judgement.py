"""The verdict on a claim, from all the sources that it cites."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from jarvis_query.evidence.claims import Claim
from jarvis_query.evidence.comparison import Comparison
from jarvis_query.evidence.findings import Finding, Outcome, Verdict
from jarvis_query.evidence.number_check import check_numbers
from jarvis_query.evidence.wording_check import (
    RELATED,
    check_clause,
    check_quotation,
    check_wording,
    doubted_if_reversed,
    further_clauses,
    miscopied_labels,
)


@dataclass(frozen=True)
class Point:
    """One thing that a claim asserts, with what each cited source has of it."""

    kind: str
    """`number`, `quotation`, `wording`, or `clause` for what a sentence says besides its numbers."""
    written: str
    figure: str
    """The same without a number's unit."""
    start: int
    findings: dict[str, Finding]

    @property
    def source(self) -> str:
        """The source that does most for it."""
        return max(self.findings, key=lambda name: (self.findings[name].outcome, self.findings[name].strength))

    @property
    def finding(self) -> Finding:
        return self.findings[self.source]


@dataclass(frozen=True)
class Fault:
    kind: str
    figure: str
    message: str


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    faults: list[Fault]
    """The numbers and quotations that no source bears out."""
    positions: dict[str, int | None]
    """The statement to show from each source."""
    idle: list[str]
    """The sources that have nothing close to the claim. The verdict leaves them aside."""

    @property
    def gravity(self) -> int:
        """0 if it is supported, 1 if it could not be compared, 2 if something is lacking, 3 if something differs."""
        return (self.verdict != "supported") + bool(self.faults) + (self.verdict == "differs")


def judge(claim: Claim, comparisons: Mapping[str, Comparison], groups: Sequence[Sequence[str]], noun: str) -> Judgement:
    """`groups` has the sources of each of the claim's citations. Messages call a single source `the {noun}`."""
    points = [_held_to_its_citation(point, claim, groups) for point in _points(claim, comparisons)]
    names = {name: name if len(comparisons) > 1 else f"The {noun}" for name in comparisons}
    failed = [point for point in points if point.finding.outcome < Outcome.UNSURE]
    faults = list({point.written: _fault(point, names, noun) for point in failed}.values())
    doubted = [point for point in points if point.finding.outcome is Outcome.UNSURE]
    positions = {name: _position(name, comparison, points) for name, comparison in comparisons.items()}
    idle = [name for name, comparison in comparisons.items() if _is_idle(name, comparison, points)]
    verdict: Verdict = "not found"
    if faults:
        verdict = "differs" if any(point.finding.outcome is Outcome.DIFFERS for point in failed) else verdict
        reason = " ".join(fault.message for fault in faults)
    elif doubted:
        reason = doubted[0].finding.doubt.replace("{source}", names[doubted[0].source])
    elif claim.is_cut:
        reason = "The sentence is too long to compare whole. Split it."
    else:
        verdict, reason = "supported", _support(points, names)
    return Judgement(verdict, reason, faults, positions, idle)


def _points(claim: Claim, comparisons: Mapping[str, Comparison]) -> list[Point]:
    points = []
    for quotation in claim.quotations:
        findings = {name: check_quotation(comparison, quotation) for name, comparison in comparisons.items()}
        points.append(Point("quotation", f"“{quotation.text}”", f"“{quotation.text}”", quotation.start, findings))
    by_source = {name: check_numbers(comparison) for name, comparison in comparisons.items()}
    for index, number in enumerate(claim.numbers):
        findings = {name: found[index] for name, found in by_source.items()}
        points.append(Point("number", number.mention.written, number.quantity.figure, number.quantity.start, findings))
    if len(comparisons) == 1:
        [(name, comparison)] = comparisons.items()
        for label, finding in miscopied_labels(comparison):
            points.append(Point("number", label[0], label[0], label.start(), {name: finding}))
    # A year or a `type 2` that agrees says nothing of what the sentence goes on to claim.
    if not claim.quotations and all(number.is_incidental for number in claim.numbers):
        findings = {name: check_wording(comparison) for name, comparison in comparisons.items()}
        points.append(Point("wording", "", "", 0, findings))
    else:
        for clause in further_clauses(claim):
            findings = {name: check_clause(comparison, clause) for name, comparison in comparisons.items()}
            points.append(Point("clause", "", "", 0, findings))
    return [_unless_reversed(point, comparisons) for point in points]


def _unless_reversed(point: Point, comparisons: Mapping[str, Comparison]) -> Point:
    findings = {
        name: doubted_if_reversed(comparisons[name], found, point.start) for name, found in point.findings.items()
    }
    return replace(point, findings=findings)


def _held_to_its_citation(point: Point, claim: Claim, groups: Sequence[Sequence[str]]) -> Point:
    """The point, made unsure if only a source that is cited for another part of the sentence bears it out."""
    offsets = claim.citation_offsets
    if len(groups) < 2 or len(groups) != len(offsets) or point.kind in ("wording", "clause"):
        return point
    following = bisect_left(offsets, point.start + 1)
    # Citations follow their clauses, unless all that can be compared comes after the first of them.
    lead_their_clauses = min(claim.particular_offsets, default=0) >= offsets[0]
    own = offsets[following - 1] if lead_their_clauses or following == len(offsets) else offsets[following]
    cited = [name for offset, group in zip(offsets, groups, strict=True) if abs(offset - own) <= 5 for name in group]
    outcomes = [point.findings[name].outcome for name in cited if name in point.findings]
    if point.finding.outcome is not Outcome.BORNE_OUT or max(outcomes, default=Outcome.BORNE_OUT) >= Outcome.UNSURE:
        return point
    doubt = f"{{source}} has {point.written}, but the sentence cites {' and '.join(cited)} for it."
    unsure = replace(point.finding, outcome=Outcome.UNSURE, doubt=doubt)
    findings = {name: unsure if found.outcome is Outcome.BORNE_OUT else found for name, found in point.findings.items()}
    return replace(point, findings=findings)


def _fault(point: Point, names: Mapping[str, str], noun: str) -> Fault:
    if point.finding.outcome is Outcome.DIFFERS:
        message = f"{names[point.source]} has {point.finding.theirs}, not {_shown(point)}."
    else:
        subject = f"The {noun} does not" if len(names) == 1 else f"The {noun}s do not"
        lack = f"contain {point.written}" if point.kind == "quotation" else f"give {_shown(point)} for this"
        message = f"{subject} {lack}."
    return Fault(point.kind, point.figure, message)


def _support(points: list[Point], names: Mapping[str, str]) -> str:
    sentences = []
    for source in dict.fromkeys(point.source for point in points if point.kind != "clause"):
        borne_out = dict.fromkeys(_shown(point) for point in points if point.source == source and point.written)
        is_worded = any(point.kind == "wording" for point in points)
        what = "says this in nearly the same words" if is_worded else f"bears out {', '.join(borne_out)}"
        sentences.append(f"{names[source]} {what}.")
    return " ".join(sentences)


def _shown(point: Point) -> str:
    """A number in words, such as `doubles`, needs quotation marks to be read as one."""
    return point.written if point.kind != "number" or any(map(str.isdigit, point.written)) else f"“{point.written}”"


def _position(name: str, comparison: Comparison, points: list[Point]) -> int | None:
    """The statement that shows a difference, or else the one that the most telling points rest on."""
    votes: dict[int, float] = {}
    for point in points:
        finding = point.findings.get(name)
        if finding is None or finding.position is None:
            continue
        if finding.outcome is Outcome.DIFFERS and point.finding is finding:
            return finding.position
        if finding.outcome >= Outcome.UNSURE:
            votes[finding.position] = votes.get(finding.position, 0) + finding.strength
    closest = comparison.closest(1)
    return max(votes, key=votes.__getitem__, default=closest[0] if closest else None)


def _is_idle(name: str, comparison: Comparison, points: list[Point]) -> bool:
    bears_out = any(point.findings[name].outcome is Outcome.BORNE_OUT for point in points if name in point.findings)
    return not bears_out and comparison.shares().max(initial=0) < RELATED
