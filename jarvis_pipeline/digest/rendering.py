"""A digest as an Obsidian note and as one HTML page. Words from feeds and models stay text in both."""

import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from jarvis_core.model.digests import Candidate, Digest
from jarvis_core.model.documents import DIGEST_MARK
from jarvis_core.text.markdown import escaped, linked
from jarvis_core.text.names import abridged
from jarvis_core.text.strings import counted

_AUTHORS = 4


def as_markdown(digest: Digest) -> str:
    front = [f"{DIGEST_MARK.key}: {DIGEST_MARK.value}", f'digest: "{digest.name}"', f"date: {digest.name[:10]}"]
    blocks = ["\n".join(["---", *front, *["private: true"] * digest.private, "---"]), f"# {_heading(digest)}"]
    blocks += [escaped(_lead(digest)), *(f"> [!warning]\n> {escaped(notice)}" for notice in digest.notices)]
    blocks.append("\n".join(f"- {escaped(str(line))}" for line in digest.coverage))
    for section, picks in digest.sections():
        blocks += [f"## {section}", *(block for pick in picks for block in _pick(pick))]
    blocks += ["---", "Steer the next digest with `jarvis-pipeline rate ID up` or `down`."]
    return "\n\n".join(blocks) + "\n"


def as_html(digest: Digest) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    return pages.get_template("page.html").render(
        digest=digest, heading=_heading(digest), lead=_lead(digest), byline=_byline
    )


def _pick(pick: Candidate) -> list[str]:
    facts = (
        f"**{pick.score:g}/10**" if pick.score else "",
        escaped(pick.track or ""),
        escaped(_byline(pick)),
        pick.server,
    )
    near = pick.closest
    lines = (
        pick.matters and f"**Why it matters:** {escaped(pick.matters)}",
        pick.weak and "**Caution:** the judge finds its claims weak or inflated.",
        pick.followed and f"**You follow** {escaped(', '.join(pick.followed))}.",
        near
        and f"**Closest to** {near.label} {linked(near.title, near.link)}"
        + (f": “{escaped(near.quote)}”" if near.quote else ""),
    )
    blocks = (
        f"### {linked(pick.title, pick.url)}",
        " · ".join([*filter(None, facts), f"`{pick.id.replace('`', '')}`"]),
        escaped(pick.summary or pick.abstract or ""),
        "\n".join(f"- {line}" for line in lines if line),
    )
    return list(filter(None, blocks))


def _heading(digest: Digest) -> str:
    day = datetime.date.fromisoformat(digest.name[:10])
    return f"Preprint digest, {day.day} {day:%B %Y}" + f" ({digest.name[11:]})" * bool(digest.name[11:])


def _lead(digest: Digest) -> str:
    picked, judged = sum(one.picked for one in digest.papers), f", judged by {digest.judge}" * bool(digest.judge)
    if not digest.papers:
        return "Some sources could not be fetched." if any(one.failed for one in digest.coverage) else "Nothing is new."
    return f"{counted(picked, 'pick')} from {counted(len(digest.papers), 'new preprint')}{judged}."


def _byline(pick: Candidate) -> str:
    return abridged(pick.authors, _AUTHORS)
