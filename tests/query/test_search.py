import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_query import JarvisError, Library
from jarvis_query.search.snippets import snippet
from tests.support.pdfs import FILLER
from tests.support.shelf import Shelf

TITLE = "Attention Is All You Need"
CITED = "".join(f"{n}. Vaswani A, Shazeer N, et al. {TITLE}. Adv Neural Inf. 20{n}7;30:59-68. " for n in range(1, 9))
NOTES = {
    "acronyms.md": "We tried adapters (LoRA), and BERT/GPT-2; neither helped Alzheimer's disease models.",
    "names.md": "Müller and Łukasz met in Tromsø.",
    "cjk.md": "本研究では機械学習を用いた。我们使用深度学习模型。인공지능을 연구한다. 猫が好き。",
    "cites.md": "Compare doi:10.1234/Lichen.42 with arXiv:2107.05580v2.",
    "cars.md": "My automobile would not start, so a mechanic replaced the battery.",
    "worded.md": f"{FILLER} The cells divide at dawn. {FILLER}",
    "stemmed.md": "The cell divides at dawn. Cells divide. Dawn, dawn, dawn.",
    "book.md": "\n\n".join(f"## Chapter {n}\n\nGlaciers and more glaciers, part {n}." for n in range(150)),
    "ice.md": f"{FILLER * 3} One glacier is mentioned here.",
    "private/diary.md": "I dream of glaciers.",
    "escape.md": "Plain \x1b]0;title\x07 [red]markup[/red] wombat",
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, session):
    made = Shelf(tmp_path_factory.mktemp("search"), session)
    for name, text in NOTES.items():
        made.note(name, text)
    pages = [f"We propose the Transformer. {FILLER}", f"Positional encodings use sinusoids. {FILLER}"]
    stamp = "arXiv:1706.03762v5  [cs.CL]  6 Dec 2017"
    made.pdf("papers/attention.pdf", pages, title=TITLE, byline="Ashish Vaswani, Noam Shazeer", stamp=stamp)
    made.pdf("papers/lichen.pdf", [FILLER * 2], title="Lichens as Clocks", front="doi:10.1234/lichen.42 © 2021")
    for number in range(5):
        pages = [f"Study {number} follows Vaswani et al. in its design. {FILLER}", f"<h2>References</h2><p>{CITED}</p>"]
        made.pdf(f"citing/{number}.pdf", pages, title=f"A Follower of Fashion Number {number}")
    made.sync()
    return made


@pytest.fixture(scope="module")
def library(shelf):
    return Library.open(shelf.home.root)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("LoRA", "acronyms.md"),
        ("GPT-2", "acronyms.md"),
        ("BERT: Alzheimer's disease", "acronyms.md"),
        ("Muller", "names.md"),
        ("lukasz tromso", "names.md"),
        ("機械学習", "cjk.md"),
        ("深度", "cjk.md"),
        ("인공지능", "cjk.md"),
        ("猫", "cjk.md"),
        ("2107.05580", "cites.md"),
        ("https://arxiv.org/abs/2107.05580v1", "cites.md"),
        ("1706.03762v1", "attention.pdf"),
        ("papers by Vaswani", "attention.pdf"),
        (TITLE.lower(), "attention.pdf"),
        ("the cells divide at dawn", "worded.md"),
        ("car trouble", "cars.md"),
    ],
)
@pytest.mark.parametrize("rerank", [False, True])
def test_the_first_hit(library, query, name, rerank):
    assert library.search(query, rerank=rerank)[0].source.endswith(name)


@pytest.mark.parametrize("query", ["10.1234/lichen.42", "https://doi.org/10.1234/LICHEN.42", "doi: 10.1234/lichen.42"])
def test_a_doi_finds_its_paper_then_what_cites_it_and_nothing_else(shelf, query):
    assert shelf.found(query) == ["lichen.pdf", "cites.md"]


def test_a_quoted_phrase_must_be_there(shelf):
    assert shelf.found('"cell divides" morning') == ["stemmed.md"]
    assert shelf.found("“cell divides”") == ["stemmed.md"]
    assert shelf.found("“divides cell”") == []


def test_one_document_does_not_crowd_out_others_that_answer(shelf):
    found = shelf.found("glaciers")
    assert len(found) == 10
    assert set(found) == {"book.md", "ice.md", "diary.md"}
    assert shelf.found("glaciers", document="book.md") == ["book.md"] * 10


def test_vectors_count_in_full_however_few_chunks_a_filter_leaves(shelf):
    scores = [hit.score for hit in shelf.search("zqunknown frozen rivers", folder="papers")]
    assert len(scores) == 3
    assert scores[0] == 0.5
    assert scores[-1] == 0


def test_reference_lists_are_findable_but_have_no_vectors_and_do_not_crowd(shelf):
    assert shelf.search("Adv Neural Inf")[0].section == "References"
    assert [hit.section for hit in shelf.search("Vaswani", 6)] == [None] * 6
    cited = [hit.score for hit in shelf.search(TITLE) if hit.section == "References"]
    assert cited[2] < cited[0] / 2 <= 0.2
    assert shelf.manifest.vectors == shelf.manifest.chunks - 5


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({"author": "vaswani, ashish"}, {"attention.pdf"}),
        ({"author": "Vas"}, set()),
        ({"year": 2021}, {"lichen.pdf"}),
        ({"year": "2017-2021", "kind": "paper"}, {"attention.pdf", "lichen.pdf"}),
        ({"visibility": "private"}, {"diary.md"}),
        ({"folder": "papers", "kind": "paper"}, {"attention.pdf", "lichen.pdf"}),
        ({"folder": "papers", "kind": "note"}, set()),
        ({"document": "10.1234/lichen.42"}, {"lichen.pdf"}),
    ],
)
def test_filters_apply_before_ranking(shelf, filters, names):
    assert set(shelf.found("glaciers", **filters)) == names


@given(st.one_of(st.text(), st.text("\"'()[]*:^~-+\\/ aAND1.\ud800\0")))
def test_no_query_raises(library, query):
    scores = [hit.score for hit in library.search(query)]
    assert scores == sorted(scores, reverse=True)


def test_a_mistyped_filter_is_named(library):
    with pytest.raises(JarvisError, match="no filter `autor`"):
        library.search("x", autor="y")


def test_threads_can_share_a_library(library):
    with ThreadPoolExecutor(4) as pool:
        rankings = [[hit.doc_id for hit in hits] for hits in pool.map(library.search, ["glaciers"] * 16)]
    assert len(rankings[0]) == 10
    assert rankings == [rankings[0]] * 16


def test_the_command_shows_title_page_snippet_and_link(shelf):
    path = shelf.folder / "papers" / "attention.pdf"
    lines = shelf.query("search", "positional", "encoding", "-n", "1").out.splitlines()
    assert lines[:2] == [f" 1. {TITLE}", "    page 2 · Ashish Vaswani and Noam Shazeer, 2017 · paper"]
    assert lines[2].startswith("    **Positional encodings** use sinusoids.")
    assert lines[3] == f"    {path.as_uri()}#page=2"


def test_json_has_the_contracts_fields(shelf):
    hit, listed = shelf.query("search", "sinusoids", "--json").json[0], shelf.query("list", "--json").json[0]
    assert {"doc_id", "title", "source", "kind", "visibility", "page", "section", "text", "score"} <= hit.keys()
    assert {
        "doc_id",
        "title",
        "authors",
        "doi",
        "arxiv_id",
        "source",
        "kind",
        "visibility",
        "state",
        "error",
    } <= listed.keys()


def test_a_documents_text_cannot_steer_the_terminal(shelf):
    out = shelf.query("search", "wombat", "-n", "1").out
    assert "\x1b" not in out
    assert "[red]markup[/red]" in out


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("search", "-p53 mutant"), 0),
        (("search", "?!"), 0),
        (("search", "x", "--yeer", "1"), 2),
        (("search", "x", "--year", "soon"), 2),
        (("show", "nothing such"), 1),
    ],
)
def test_exit_codes(shelf, arguments, code):
    assert shelf.query(*arguments).code == code


def test_show_by_page_and_around_a_phrase(shelf):
    assert [page["page"] for page in shelf.query("show", "1706.03762", "--json").json["pages"]] == [1, 2]
    assert shelf.query("show", "all you", "--page", "2", "--json").json["pages"][0]["text"].startswith("Positional")
    (near,) = shelf.query("show", "book", "--around", "PART 70.", "--json").json["pages"]
    assert [line for line in near["text"].splitlines() if "Chapter" in line] == [
        f"## Chapter {n}" for n in (69, 70, 71)
    ]
    assert "has 2 pages" in shelf.query("show", "all you", "--page", "3").err
    assert "matches 5 documents" in shelf.query("show", "follower").err


def test_related_gives_other_documents_nearest_first(shelf):
    titles = [hit["title"] for hit in shelf.query("related", "Fashion Number 0", "-n", "4", "--json").json]
    assert sorted(titles) == [f"A Follower of Fashion Number {number}" for number in range(1, 5)]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM delta.documents",
        "SELECT 1; DROP VIEW chunks",
        "COPY chunks TO '{0}/out.csv'",
        "FROM read_text('{0}/cars.md')",
    ],
)
def test_sql_only_reads_and_only_the_snapshot(shelf, statement):
    assert shelf.query("sql", statement.format(shelf.folder)).code == 1
    assert shelf.query("sql", "SELECT count(*) AS n FROM documents", "--json").json == [{"n": len(NOTES) + 7}]


def test_dense_only_ignores_wording(shelf, tmp_path):
    home = shutil.copytree(shelf.home.root, tmp_path / "home")
    (home / "config.toml").write_text("[rag]\nhybrid = false\n")
    hits = Library.open(home).search("the cells divide at dawn")
    assert hits[0].source.endswith("stemmed.md")
    assert hits[0].score == 1


def test_a_snippet_is_the_window_with_the_matches():
    shown = snippet(f"{FILLER * 4}Müller's 機械学習 models. {FILLER * 4}", ["muller", "学", "習"])
    assert "**Müller**'s 機械**学習** models" in shown
    assert shown[0] == "…"
    assert shown[-1] == "…"
    assert len(shown) < 300
