import datetime
import re
from collections import Counter

import pytest

from jarvis_core.errors import JarvisError
from jarvis_pipeline.fetch.feeds.arxiv import ArxivFeed
from jarvis_pipeline.fetch.feeds.stage import fetch_feeds
from jarvis_pipeline.fetch.services.arxiv import parse_feed
from jarvis_pipeline.fetch.services.biorxiv import parse_details
from jarvis_pipeline.fetch.services.markup import plain_abstract, without_tex
from jarvis_pipeline.store.feed_tables import FeedTable
from tests.support.server import arxiv_feed

DAY = datetime.timedelta(days=1)


@pytest.fixture
def reader(shelf):
    shelf.set("arxiv_categories", "cs.lg, stat.ML")
    shelf.set("biorxiv_categories", "Cell_Biology")
    shelf.set("medrxiv_keywords", "malaria")
    shelf.set("max_results", 500)
    return shelf


def test_weeks_of_faults_and_sleep_miss_no_paper_and_repeat_none(reader, feeds):
    feeds.today, feeds.page_sizes = datetime.date(2026, 9, 7), [3, 7, 2]
    expected, seen, coverage = set(), Counter(), []

    def week(days=7, **faults):
        for day in range(days):
            feeds.today += DAY
            expected.add(feeds.post(f"Cross-listed {feeds.today}", categories=["cs.LG", "stat.ML"], late=day % 4))
            expected.add(feeds.post(f"Held {feeds.today}", late=12))
            expected.add(feeds.post(f"Cells {feeds.today}", server="biorxiv"))
            expected.add(feeds.post(f"Malarial fever {feeds.today}", server="medrxiv", categories=["other"]))
            feeds.post(f"Antimalarial {feeds.today}", server="medrxiv")
        feeds.faults |= faults
        digest = reader.digest(feeds.today)
        seen.update(paper.id for paper in digest.papers if paper.picked)
        coverage.append({line.server: line for line in digest.coverage})

    week(arxiv=[429] * 4, biorxiv=[503, 406, "garbled"])
    week(arxiv=[None, "empty", 503], biorxiv=[None, 500, 500, 500, 500])
    feeds.post("Cells, revised", server="biorxiv", id=feeds.papers[2].id, version=2)
    feeds.post("Cross-listed, revised", id=feeds.papers[0].id, version=2, ago=13)
    week(21, arxiv=["empty"] * 6, medrxiv=["empty"] * 3)
    feeds.overstated = 2
    week(arxiv=[None, "empty", "empty", "empty"])
    for _ in range(3):
        week()
    feeds.today += 13 * DAY
    week(0)
    assert set(seen) == expected
    assert max(seen.values()) == 1
    failed = [sorted(server for server, line in lines.items() if line.failed) for lines in coverage[:4]]
    assert failed == [["arXiv"], ["bioRxiv"], ["arXiv", "medRxiv"], ["arXiv", "bioRxiv", "medRxiv"]]
    assert "Could not fetch arXiv cs.LG: the server answered 429" in str(coverage[0]["arXiv"])
    assert coverage[1]["bioRxiv"].fetched > 0
    assert feeds.today - FeedTable(reader.home).states()["bioRxiv cell biology"].watermark < 28 * DAY


def test_nothing_announced_and_could_not_fetch_read_differently(reader, feeds):
    feeds.faults["biorxiv"] = [503] * 4
    arxiv_line, biorxiv_line, _ = map(str, reader.digest(feeds.today).coverage)
    assert "Nothing announced" in arxiv_line
    assert "Could not" not in arxiv_line
    assert "Nothing announced" not in biorxiv_line
    assert "Could not fetch" in biorxiv_line


def test_a_window_with_too_many_results_is_split(reader, feeds, monkeypatch):
    monkeypatch.setattr(ArxivFeed, "max_results", 4)
    posted = {feeds.post(f"Paper {ago}", ago=ago) for ago in range(14)}
    assert fetch_feeds(reader.stage()).failures == []
    assert set(FeedTable(reader.home).all()) == posted
    assert len([address for address in feeds.asked if "cs.LG" in address]) > 4


def test_since_reconsiders_what_was_passed_over_and_leaves_no_gap(reader, feeds):
    reader.set("max_results", 1)
    older, newer = feeds.post("Older", ago=2), feeds.post("Newer")
    assert [paper.id for paper in reader.digest(feeds.today).papers if paper.picked] == [newer]
    feeds.today += DAY
    assert [paper.id for paper in reader.digest(feeds.today, feeds.today - 5 * DAY).papers] == [older]
    feeds.today += 40 * DAY
    in_the_gap, _ = feeds.post("In the gap", ago=30), feeds.post("Today")
    reader.digest(feeds.today, feeds.today)
    feeds.today += DAY
    assert [paper.id for paper in reader.digest(feeds.today).papers] == [in_the_gap]


def test_recorded_arxiv_replies_are_read_whole(corpus):
    paths = [path for path in (corpus / "feeds" / "arxiv").glob("api-*.xml") if "error" not in path.name]
    assert len(paths) == 12
    for path in paths:
        text = re.sub(r"<!--.*?-->", "", path.read_text())
        page = parse_feed(path.read_bytes())
        assert page.total == int(re.search(r"totalResults[^>]*>(\d+)", text)[1])
        assert [paper.metadata.arxiv_id for paper in page.preprints] == re.findall(r"<id>\S+/abs/(\S+)</id>", text)
        assert [paper.day for paper in page.preprints] == re.findall(r"<published>(.{10})", text)
        assert sum(len(paper.metadata.authors) for paper in page.preprints) == text.count("<author>")
        assert all(len(paper.metadata.abstract) > 20 for paper in page.preprints)


def test_arxivs_error_entry_is_an_error(corpus):
    with pytest.raises(JarvisError, match="incorrect id format"):
        parse_feed((corpus / "feeds" / "arxiv" / "api-error-http400.xml").read_bytes())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda feed: feed[: feed.index("</entry>")],
        lambda feed: "<html><body>Maintenance</body></html>",
        lambda feed: feed.replace("2017-06-12T", "last June "),
        lambda feed: "",
    ],
    ids=["cut short", "a web page", "a garbled date", "empty"],
)
def test_a_spoilt_arxiv_reply_is_not_taken_for_no_results(spoil):
    feed = arxiv_feed("1706.03762v5", "Attention").body
    assert len(parse_feed(feed.encode()).preprints) == 1
    with pytest.raises(JarvisError, match="not a feed"):
        parse_feed(spoil(feed).encode())


def test_recorded_biorxiv_replies_are_read_and_cleaned(corpus):
    pages = {
        path.stem: parse_details(path.read_bytes(), "bioRxiv") for path in (corpus / "feeds" / "biorxiv").iterdir()
    }
    assert sorted(len(page.preprints) for page in pages.values())[-3:] == [3, 50, 50]
    assert [pages[f"biorxiv-{name}"].total for name in ("no-posts-found", "pubs-not-found")] == [0, 0]
    assert pages["biorxiv-details-2026-trimmed"].preprints[0].metadata.authors[1] == "A. J. Quinn"
    assert pages["biorxiv-details-by-doi"].preprints
    assert pages["biorxiv-details-first-page"].total > 50
    texts = "\n".join(paper.text for page in pages.values() for paper in page.preprints)
    assert not re.search(r"\{beta\}|&[gl]e;|\\n|(Background|Results|Motivation|Methods)[A-Z]", texts)


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("BackgroundTGF-{beta} is [&ge;]2.\n\nRESULTSWe saw it.", "Background: TGF-β is ≥2. RESULTS: We saw it."),
        ("Text. O_FIG O_LINKSMALLFIG SRC=x.gif C_FIG O_LIOneC_LI", "Text. One"),
        ("DeepMind has p<0.05 and n>3 for {x}, <i>E. coli</i>", "DeepMind has p<0.05 and n>3 for {x}, E. coli"),
    ],
)
def test_feed_markup_is_removed(given, plain):
    assert plain_abstract(given) == plain


def test_tex_in_an_abstract_reads_as_text_and_prices_stay():
    assert (
        without_tex(r"An \emph{odd} $\alpha$ is 5\% or 6% off, from $5 to $6.")
        == "An odd α is 5% or 6% off, from $5 to $6."
    )
