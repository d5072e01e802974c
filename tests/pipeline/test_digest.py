import datetime
from pathlib import Path

import dagster as dg
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from jarvis_core.errors import JarvisError
from jarvis_core.settings.loading import load_settings
from jarvis_pipeline.definitions import defs
from jarvis_pipeline.defs.digest.schedules import missed_digest
from jarvis_pipeline.digest.schedule import is_due
from jarvis_pipeline.store.feed_tables import FeedTable
from tests.support.feeds import verdicts
from tests.support.pdfs import FILLER, highlight, write_pdf
from tests.support.providers import SPECS, Say, call

WEEK = datetime.timedelta(days=7)
TOPICS = {
    "bread": "Sourdough fermentation: yeast and lactic acid bacteria in rising bread dough",
    "stars": "Exoplanet transits around red dwarf stars seen by a space telescope",
    "birds": "Migration routes of songbirds tracked across the ocean",
    "graphs": "Faster shortest path algorithms on sparse planar graphs",
    "tax": "Income tax reform and household labour supply",
    "ice": "Glacier melt and rising sea level in Greenland",
}


@pytest.fixture
def reader(shelf):
    shelf.set("arxiv_categories", "cs.LG")
    shelf.set("max_results", 2)
    return shelf


def post_all(feeds, suffix=""):
    return {name: feeds.post(title + suffix) for name, title in TOPICS.items()}


def picks(digest, ids):
    return {
        name for name, paper_id in ids.items() if any(paper.id == paper_id and paper.picked for paper in digest.papers)
    }


def test_a_new_user_with_two_sentences_gets_both_interests_and_is_told_there_is_no_judge(reader, feeds):
    reader.set("interests", "baking, and how loaves ferment; planets of other suns")
    ids = post_all(feeds)
    digest = reader.digest(feeds.today)
    assert picks(digest, ids) == {"bread", "stars"}
    assert [name for name, _ in digest.sections()] == ["Picks"]
    assert "No judge model is configured" in Path(digest.path).read_text()
    assert [document.kind for document in reader.documents()] == ["digest"]


def test_a_small_interest_is_served_beside_a_large_one(reader, feeds):
    for number in range(12):
        reader.note(f"Graph {number}.md", f"An algorithm for cuts, flows and paths in graphs, number {number}.")
        feeds.post(f"Graph algorithms for matchings and colourings, part {number}")
    reader.note("Starter.md", "My sourdough starter: yeast, bacteria and dough.")
    reader.sync()
    reader.set("max_results", 6)
    ids = post_all(feeds)
    digest = reader.digest(feeds.today)
    assert "bread" in picks(digest, ids) <= {"bread", "graphs"}
    assert next(paper.why for paper in digest.papers if paper.id == ids["bread"]) == "Closest to your note “Starter”."


def test_highlights_ratings_authors_and_muted_terms_steer_the_picks(reader, feeds):
    paper = reader.pdf("a.pdf", [f"{FILLER} Songbirds migrate across the ocean."], title="Notes on Calibration")
    highlight(paper, "Songbirds migrate across the ocean")
    reader.note("Tax.md", "Income tax and labour supply of households.")
    reader.sync()
    ids = post_all(feeds)
    first = reader.digest(feeds.today)
    assert picks(first, ids) == {"birds", "tax"}
    assert "your highlight in" in Path(first.path).read_text()
    assert reader.request("rate", f"arXiv:{ids['ice']}v1", rating=["up"]).state == "done"
    reader.request("rate", ids["tax"], rating=["down"])
    reader.set("muted", "songbird")
    reader.set("authors", "Lovelace, Ada")
    feeds.today += WEEK
    ids = post_all(feeds, " revisited") | {"followed": feeds.post("On knitting", author="Lovelace, A.")}
    assert picks(reader.digest(feeds.today), ids) == {"ice", "followed"}
    assert "muted term “songbird”" in reader.query("why", ids["birds"]).out
    assert reader.request("rate", "2401.99999", rating=["up"]).state == "failed"


def test_the_judge_sets_tiers_and_additions_and_a_second_run_does_no_work(reader, feeds, providers, tmp_path):
    reader.set("max_results", 20)
    reader.set("interests", "bread")
    reader.set("provider", SPECS[1])
    reader.set("biorxiv_categories", "cell biology")
    ids = post_all(feeds) | {"refused": feeds.post("Cells in dough", server="biorxiv"), "low": feeds.post("Dull")}
    scores = dict(zip(ids.values(), [9, 8.5, 7, 85, None, 6.9, 10, 4.9], strict=True))
    pdf = write_pdf(tmp_path / "p.pdf", [f"Full text zqwhole. {FILLER}"], title=TOPICS["bread"])
    feeds.pdfs = {f"/pdf/{ids['bread']}v1": pdf.read_bytes(), f"/content/{ids['refused']}v1.full.pdf": None}
    providers.expect(*[verdicts(scores)] * 2, *[verdicts(scores | {ids["tax"]: 5})] * 2)
    digest = reader.digest(feeds.today)
    names = {paper_id: name for name, paper_id in ids.items()}
    assert [(tier, [names[paper.id] for paper in papers]) for tier, papers in digest.sections()] == [
        ("Must read", ["refused", "bread"]),
        ("Worth reading", ["stars", "birds"]),
        ("Skim", ["ice", "tax"]),
        ("Not judged", ["graphs"]),
    ]
    held = {
        document.title: document.holds
        for document in reader.documents()
        if document.automatic and document.kind == "paper"
    }
    assert held == {TOPICS["bread"]: "full text", TOPICS["stars"]: "abstract only", "Cells in dough": "abstract only"}
    assert len(reader.search("zqgist", kind="paper")) == 3
    assert len(reader.search("zqwhole")) == 1
    assert "scored it 4.9" in reader.query("why", ids["low"]).out
    assert reader.query("why", "2401.99999", "--json").json["state"] == "not fetched"
    again = reader.digest(feeds.today)
    assert reader.reported("scores", "embedded") == 0
    assert reader.reported("scores", "model calls") == 0
    assert again.papers == digest.papers
    assert again.path == digest.path
    feeds.today += WEEK
    feeds.post(f"{TOPICS['stars']} again")
    providers.expect(Say(status=401))
    later = reader.digest(feeds.today)
    assert [paper.closest.kind for paper in later.papers] == ["interest"]
    assert later.sections()[0][0] == "Picks"
    assert "The judge failed" in later.notices[0]


def test_a_paper_in_the_library_is_not_picked(reader, feeds):
    ids = post_all(feeds)
    reader.pdf("a.pdf", [FILLER], title="Another Title", stamp=f"arXiv:{ids['bread']}v1 [cs.LG] 1 Nov 2026")
    reader.pdf("b.pdf", ["Other words."], title=TOPICS["stars"].upper())
    reader.set("max_results", 20)
    assert picks(reader.digest(feeds.today), ids) == set(TOPICS) - {"bread", "stars"}


@pytest.mark.parametrize("hidden_first", [True, False])
def test_a_digest_that_names_a_private_note_reaches_no_cloud(reader, feeds, providers, hidden_first):
    mark = " #private" if hidden_first else ""
    note = reader.note("zqsecret.md", f"My sourdough yeast zqbody.{mark}")
    reader.set("provider", SPECS[2])
    feeds.post(TOPICS["bread"])
    providers.expect(verdicts({}, 7), call("list_documents"), "None.", call("read_note", note="Preprint digest"))
    text = Path(reader.digest(feeds.today).path).read_text()
    assert "zqsecret" in text
    assert ("private: true" in text) == hidden_first
    note.write_text("My sourdough yeast zqbody. #private")
    assert [reader.query("ask", "Well?").code for _ in range(2)] == [0, 1]
    assert b"zqsecret" not in providers.bytes
    assert b"zqbody" not in providers.bytes


def test_a_title_full_of_markup_stays_text(reader, feeds):
    title = "<script>a()</script> ![x](http://x.invalid/a.png) [[Note]] #private **b** $x$ | %% `c`"
    feeds.post(title, f"# {title}")
    path = Path(reader.digest(feeds.today).path)
    for html in (MarkdownIt().render(path.read_text()), path.with_suffix(".html").read_text()):
        page = BeautifulSoup(html, "lxml")
        assert page.h3.text == title
        assert page.select("script, img, h3 strong, h3 code") == []
        assert len(page.select("a")) == 1
    assert reader.document().visibility == "public"


def test_an_edited_digest_and_a_strangers_file_are_never_overwritten(reader, feeds):
    reader.set("output_dir", reader.folder / "Digests")
    theirs = reader.note(f"Digests/Digest {feeds.today}.md", "Mine.")
    feeds.post("First")
    first = Path(reader.digest(feeds.today).path)
    first.write_text(edited := first.read_text() + "My remark.")
    assert reader.digest(feeds.today).path == str(first)
    feeds.post("Second")
    assert [paper.title for paper in reader.digest(feeds.today).papers] == ["Second"]
    assert theirs.read_text() == "Mine."
    assert first.read_text() == edited
    assert sorted(document.kind for document in reader.documents()) == ["digest", "digest", "note"]


def test_the_commands_run_the_job_only_when_enabled_or_forced(reader, feeds):
    reader.set("interests", "bread")
    ids = post_all(feeds)
    assert reader.pipeline("digest", "--json").json == {"path": None, "papers": []}
    assert feeds.asked == []
    assert reader.pipeline("digest", "--force", "--since", "last week").code == 2
    written = reader.pipeline("digest", "--force", "--json").json
    assert written == reader.query("digest", "--json").json
    assert {name: written["papers"][0][name] for name in ("id", "doi", "score", "picked")} == {
        "id": ids["bread"],
        "doi": None,
        "score": None,
        "picked": True,
    }
    assert TOPICS["bread"] in reader.query("digest").out
    assert reader.pipeline("rate", ids["ice"], "up").out == f"Rated up: {TOPICS['ice']}\n"


def test_a_missed_slot_is_due_once(reader, feeds):
    def due(day, hour):
        return is_due(reader.home, load_settings(reader.home), datetime.datetime(2026, 11, day, hour))

    feeds.today = datetime.date(2026, 11, 2)
    reader.digest(feeds.today)
    assert not due(30, 12)
    reader.set("enabled", "true")
    assert not due(2, 23)
    assert not due(9, 4)
    assert due(9, 5)
    assert due(26, 12)
    feeds.today, feeds.faults["arxiv"] = datetime.date(2026, 11, 26), [503] * 4
    reader.digest(feeds.today)
    assert due(26, 13)
    reader.digest(feeds.today)
    assert not due(26, 14)
    assert not due(29, 12)
    assert due(30, 5)


def test_the_schedule_follows_the_settings_and_past_days_can_be_backfilled(reader, feeds, monkeypatch):
    monkeypatch.setenv("JARVIS_HOME", str(reader.home.root))
    assert defs().resolve_schedule_def("weekly").default_status == dg.DefaultScheduleStatus.STOPPED
    for key, value in (("enabled", "true"), ("digest_day", "Sunday"), ("digest_hour", 7)):
        reader.set(key, value)
    definitions, instance = defs(), dg.DagsterInstance.ephemeral()
    schedule = definitions.resolve_schedule_def("weekly")
    assert schedule.cron_schedule == "0 7 * * 0"
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING
    assert isinstance(missed_digest(dg.build_sensor_context(instance=instance)), dg.SkipReason)
    old, _ = feeds.post("Old", ago=100), feeds.post("New")
    day = str(feeds.today - datetime.timedelta(days=100))
    job = definitions.resolve_implicit_global_asset_job_def()
    assert job.execute_in_process(partition_key=day, asset_selection=[dg.AssetKey("preprints")]).success
    assert list(FeedTable(reader.home).all()) == [old]


@pytest.mark.parametrize("spec", ["mystery:model", "openrouter", "ollama:absent"])
def test_a_judge_that_cannot_be_used_leaves_the_local_picks(reader, feeds, providers, spec):
    reader.set("provider", spec)
    feeds.post("A paper")
    digest = reader.digest(feeds.today)
    assert digest.papers[0].picked
    assert digest.notices[-1].startswith("The judge failed")


def test_damaged_verdicts_stop_the_digest_and_are_not_paid_for_again(reader, feeds, providers):
    reader.set("provider", SPECS[1])
    feeds.post("A paper")
    providers.expect(verdicts({}, 7))
    reader.digest(feeds.today)
    (reader.home.user / "digests" / "verdicts.json").write_text("{")
    with pytest.raises(JarvisError, match=r"verdicts\.json is damaged"):
        reader.digest(feeds.today)
    assert len(providers.received) == 1


def test_a_second_digest_on_one_day_keeps_the_picks_that_were_rated_or_added(reader, feeds):
    reader.set("interests", "baking, and how loaves ferment; planets of other suns")
    ids = post_all(feeds)
    assert picks(reader.digest(feeds.today), ids) == {"bread", "stars"}
    reader.request("rate", ids["bread"], rating=["down"])
    reader.pdf("a.pdf", [FILLER], title="Another Title", stamp=f"arXiv:{ids['stars']}v1 [cs.LG] 1 Nov 2026")
    reader.set("muted", "sourdough")
    second = reader.digest(feeds.today)
    assert picks(second, ids) >= {"bread", "stars"}
    assert len(picks(second, ids)) == 4
    assert sorted(paper.id for paper in second.papers) == sorted(ids.values())
    assert "Sourdough fermentation" in Path(second.path).read_text()


def test_a_pick_that_the_digest_added_stays_when_better_ones_come(reader, feeds, providers):
    reader.set("max_results", 1)
    reader.set("provider", SPECS[1])
    early = feeds.post("An early paper")
    providers.expect(verdicts({early: 8}))
    reader.digest(feeds.today)
    late = feeds.post("A late paper")
    providers.expect(verdicts({late: 8.5}))
    assert [paper.id for paper in reader.digest(feeds.today).papers if paper.picked] == [late, early]
