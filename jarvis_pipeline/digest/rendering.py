"""A digest as an Obsidian note and as one HTML page. Words from feeds and models stay text in both."""

import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from jarvis_core.model.alerts import Alert
from jarvis_core.model.digests import Candidate, Digest
from jarvis_core.model.documents import DIGEST_MARK
from jarvis_core.text.markdown import escaped, linked
from jarvis_core.text.names import abridged
from jarvis_core.text.strings import counted

_AUTHORS_SHOWN = 4
_PREPRINT_SERVERS = ("arXiv", "bioRxiv", "medRxiv")


def as_markdown(digest: Digest) -> str:
    blocks = [_frontmatter(digest), f"# {_heading(digest)}", escaped(_lead(digest))]
    blocks += [f"> [!warning]\n> {escaped(notice)}" for notice in digest.notices]
    blocks.append("\n".join(f"- {escaped(str(line))}" for line in digest.coverage))
    if digest.alerts:
        blocks += ["## Alerts", "\n".join(map(_alert_line, digest.alerts))]
    for section, picks in digest.sections():
        blocks.append(f"## {section}")
        for pick in picks:
            blocks += _pick_blocks(pick)
    blocks += ["---", "Steer the next digest with `jarvis rate ID up` or `down`."]
    return "\n\n".join(blocks) + "\n"


def as_html(digest: Digest) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    return pages.get_template("page.html").render(
        digest=digest, heading=_heading(digest), lead=_lead(digest), byline=_byline
    )


def _frontmatter(digest: Digest) -> str:
    fields = [f"{DIGEST_MARK.key}: {DIGEST_MARK.value}", f'digest: "{digest.name}"', f"date: {digest.name[:10]}"]
    if digest.private:
        fields.append("private: true")
    return "\n".join(["---", *fields, "---"])


def _alert_line(alert: Alert) -> str:
    return f"- **{alert.kind.capitalize()}:** {linked(alert.title, alert.link)}. {escaped(alert.message)}"


def _pick_blocks(pick: Candidate) -> list[str]:
    facts = (
        f"**{pick.score:g}/10**" if pick.score else "",
        escaped(pick.track or ""),
        escaped(_byline(pick)),
        escaped(pick.venue or pick.server),
        f"`{pick.id.replace('`', '')}`",
    )
    blocks = (
        f"### {linked(pick.title, pick.url)}",
        " · ".join(filter(None, facts)),
        escaped(pick.summary or pick.abstract or "") if pick.picked else "",
        "\n".join(f"- {remark}" for remark in _remarks(pick)),
    )
    return list(filter(None, blocks))


def _remarks(pick: Candidate) -> list[str]:
    remarks = []
    if pick.matters:
        remarks.append(f"**Why it matters:** {escaped(pick.matters)}")
    if pick.weak:
        remarks.append("**Caution:** the judge finds its claims weak or inflated.")
    if pick.followed:
        remarks.append(f"**You follow** {escaped(', '.join(pick.followed))}.")
    remarks += [f"**Matches your saved search** “{escaped(search)}”." for search in pick.searches]
    if pick.cites:
        cited = "; ".join(linked(paper.title, paper.link) for paper in pick.cites)
        remarks.append(f"**Cites {counted(len(pick.cites), 'paper')} of yours:** {cited}")
    if pick.versions:
        remarks.append(f"**Also from** {', '.join(linked(other.server, other.url) for other in pick.versions)}")
    if closest := pick.closest:
        quote = f": “{escaped(closest.quote)}”" if closest.quote else ""
        remarks.append(f"**Closest to** {closest.label} {linked(closest.title, closest.link)}{quote}")
    return remarks


def _heading(digest: Digest) -> str:
    day = datetime.date.fromisoformat(digest.name[:10])
    has_only_preprints = all(line.server in _PREPRINT_SERVERS for line in digest.coverage)
    kind = "Preprint digest" if has_only_preprints else "Literature digest"
    heading = f"{kind}, {day.day} {day:%B %Y}"
    number_in_day = digest.name[11:]
    return f"{heading} ({number_in_day})" if number_in_day else heading


def _lead(digest: Digest) -> str:
    if not digest.papers:
        has_failed = any(line.failed for line in digest.coverage)
        return "Some sources could not be fetched." if has_failed else "Nothing is new."
    picked = sum(paper.picked for paper in digest.papers)
    judged = f", judged by {digest.judge}" if digest.judge else ""
    return f"{counted(picked, 'pick')} from {counted(len(digest.papers), 'new paper')}{judged}."


def _byline(pick: Candidate) -> str:
    return abridged(pick.authors, _AUTHORS_SHOWN)
