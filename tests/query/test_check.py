from tests.support.miscitations import miscited_draft
from tests.support.pdfs import FILLER
from tests.support.server import Answer
from tests.support.shelf import Shelf


def checked(shelf, name, text):
    key = next(document.citation_key for document in shelf.documents() if document.kind == "paper")
    path = shelf.home.root.parent / name
    path.write_bytes(text.replace("KEY", key).replace("\n", "\r\n").encode("utf-8-sig"))
    found = shelf.query("check", path, "--json").json
    return [
        (sentence["line"], [flag["kind"] for flag in sentence["flags"]], [e["page"] for e in sentence["evidence"]])
        for sentence in found
    ]


def test_markdown_sentences_get_their_page_and_their_flags(bakery):
    draft = """# Heat in 3 parts
Warming by 8.5 degrees speeds the yeast [see @KEY, p. 7]. It takes
9.5 degrees [@KEY]. They say "cold dough rises slowly" [@KEY]. They say "cold dough
never rises". [@KEY]

As Table 4 shows, 77 agree [@nobody2020]. Mail a@b2.org about `[@code]` and [@fig:one].
"""
    assert checked(bakery, "a.md", draft) == [
        (2, [], [2]),
        (2, ["number"], [2]),
        (3, [], [2]),
        (3, ["quotation"], [2]),
        (6, ["unknown key"], []),
    ]


def test_latex_is_read_as_it_prints(bakery):
    draft = r"""\documentclass[12pt]{article}
\begin{document}
\section{Part 2}
% Ignored 99 \cite{gone}.
Yeast activity doubles for every $8.5$~degrees (Fig.~\ref{f3})~\citep[p.~7]{KEY}.
\citet{KEY} say ``warm \emph{dough} rises slowly'' in 12\% of cases.
\end{document}
"""
    assert checked(bakery, "a.tex", draft) == [(5, [], [2]), (6, ["quotation", "number"], [2])]


def test_a_retracted_paper_is_flagged(shelf, server):
    shelf.pdf("a.pdf", [FILLER], title="Calibrated Series")
    shelf.quick()
    shelf.request("set-meta", shelf.document().doc_id, doi=["10.1234/gone"])
    shelf.set("lookup_metadata", "true")
    server.expect(
        "/works/10.1234/gone",
        Answer('{"message": {"title": ["Calibrated Series"], "updated-by": [{"type": "retraction"}]}}'),
    )
    shelf.sync()
    assert checked(shelf, "a.md", "The instrument was calibrated [@KEY].") == [(1, ["retracted"], [1])]


def test_changed_numbers_and_quotations_from_real_papers_are_flagged_with_no_model(tmp_path, session, corpus):
    shelf = Shelf(tmp_path, session, corpus / "papers")
    shelf.quick(seconds=600)
    draft, changed = miscited_draft(shelf.documents(), seed=0)
    flagged = [bool(flags) for _, flags, _ in checked(shelf, "a.md", draft)]
    outcomes = list(zip(changed, flagged, strict=True))
    assert len(outcomes) == 40
    assert outcomes.count((True, True)) >= 19
    assert outcomes.count((False, True)) <= 1


def test_a_split_decimal_a_pasted_hyphen_and_a_repeated_number_are_read_rightly(shelf):
    found = (
        "Forecast errors peak at 10 days and settle beyond 11 days. The effect size of caching reached 2. 06 overall."
    )
    shelf.pdf("a.pdf", [f"{found} {FILLER}"], title="Forecasts")
    shelf.quick()
    draft = """The effect size of caching reached 2.06 overall [@KEY].

Fore- cast errors peak at 10 days and set- tle beyond 10 days [@KEY].
"""
    assert checked(shelf, "a.md", draft) == [(1, [], [1]), (3, ["number"], [1])]
