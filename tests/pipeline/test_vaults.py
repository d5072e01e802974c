import json
from urllib.parse import quote

import pytest

from tests.support.shelf import Shelf

NOTES = {
    "Jobs/acme.md": "---\ntype: job application\nstatus: Rejected\nentity: '[[Acme]]'\ndate: 2024-03-05\n"
    "tags: [remote, career/search]\nsalary: 90\n---\nSpoke with the team lead on Tuesday.",
    "Jobs/globex.md": "---\ncategory: job application\nstatus: interviewing\ndate: 2024-07-01\n---\n"
    "Spoke with the team lead on Friday. #remote-first",
    "Acme.md": "---\naliases: [Roadrunner Supplies]\nstauts: x\nvisibility: public\nkind: paper\n"
    "source: /x\n---\nAnvils.",
    "bread.md": "Feed the starter. See [[Jobs/acme|that job]] and ![[Acme]].",
    "broken.md": "---\ntitle: a: b\n---\nStill a quokka.",
    "Templates/daily.md": "skipped",
    "Archive/old.md": "skipped",
    "draft 1.md": "skipped",
    ".trash/gone.md": "skipped",
    "slides.pptx": "skipped",
    ".obsidian/templates.json": json.dumps({"folder": "Templates"}),
    ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Archive/", r"/^draft \d/"]}),
}


@pytest.fixture(scope="module")
def vault(tmp_path_factory, session):
    shelf = Shelf(tmp_path_factory.mktemp("vault"), session)
    for name, text in NOTES.items():
        shelf.note(name, text)
    (shelf.folder / "loop").symlink_to(shelf.folder)
    shelf.sync()
    return shelf


@pytest.mark.parametrize(
    ("flags", "titles"),
    [
        ((), ["Acme", "acme", "bread", "broken", "globex"]),
        (("--tag", "remote"), ["acme"]),
        (("--tag", "#Remote-First"), ["globex"]),
        (("--tag", "career", "--tag", "remote"), ["acme"]),
        (("--tag", "search"), []),
        (("--category", "job application"), ["acme", "globex"]),
        (("--status", "rejected"), ["acme"]),
        (("--entity", "Acme"), ["acme"]),
        (("--where", "salary=90"), ["acme"]),
        (("--where", "salary=' OR 1=1 --"), []),
        (("--since", "2024-04"), ["globex"]),
        (("--until", "2024-03-05"), ["acme"]),
        (("--folder", "jobs"), ["acme", "globex"]),
    ],
)
def test_filters(vault, flags, titles):
    assert [row["title"] for row in vault.query("list", *flags, "--json").json] == titles
    assert sorted(hit["title"] for hit in vault.query("search", "team", *flags, "--json").json) == titles


def test_a_record_is_found_by_its_frontmatter_which_stays_out_of_its_text(vault):
    for query in ("rejected job application", "employer turned me down"):
        assert vault.search(query)[0].text == "Spoke with the team lead on Tuesday."


def test_frontmatter_cannot_overwrite_our_fields_and_aliases_are_searchable(vault):
    hit = vault.search("roadrunner supplies")[0]
    assert hit.kind == "note"
    assert hit.source == str(vault.folder / "Acme.md")
    assert hit.link == f"obsidian://open?path={quote(hit.source, safe='')}"


def test_broken_yaml_warns_and_keeps_the_note(vault):
    assert vault.found("quokka")[0] == "broken.md"
    assert "Correct the YAML" in vault.query("why", vault.folder / "broken.md").out


def test_status_shows_keys_and_values_so_that_typos_show(vault):
    assert vault.query("status", "--json").json["properties"]["status"] == {"Rejected": 1, "interviewing": 1}
    assert "stauts: x (1)" in vault.query("status").out


def test_show_gives_labels_and_backlinks(vault):
    assert vault.query("show", "bread", "--json").json["pages"][0]["text"] == "Feed the starter. See that job and Acme."
    backlinks = vault.query("show", "Jobs/acme.md", "--json").json["backlinks"]
    assert [note["title"] for note in backlinks] == ["bread"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Templates/daily.md", "templates folder"),
        ("Archive/old.md", "`Archive/` in the vault's Excluded files"),
        ("draft 1.md", "Excluded files"),
        (".trash/gone.md", "dot-folder"),
        ("slides.pptx", "takes only .pdf, .md, .markdown files"),
        ("../home/config.toml", "not in any synced folder"),
        ("bread.md", "complete, in 1 chunk"),
    ],
)
def test_why_names_the_rule(vault, name, reason):
    assert reason in vault.query("why", vault.folder / name).out


def test_why_gives_the_rank_and_the_scores(vault):
    rank = vault.query("why", "bread", "feed the starter", "--json").json["rank"]
    assert rank["position"] == 1
    assert rank["hit"] == 1
    assert rank["bonus"] == 2
    assert rank["keyword"] > 0
    assert rank["dense"] > 0


def test_an_ambiguous_date_is_named_and_not_guessed(shelf):
    shelf.note("a.md", "---\ndate: 01/02/2024\n---\nText")
    shelf.quick()
    assert shelf.document().date is None
    assert "YYYY-MM-DD" in shelf.document().warning
