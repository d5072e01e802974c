import re
import shutil

import pymupdf
import pytest

from jarvis_web.drafts.images import add_image
from jarvis_web.drafts.pdf_compiler import DraftFiles, compile_pdf
from jarvis_web.drafts.store import Drafts
from jarvis_web.typesetting.installing import missing_package
from tests.support.processes import require

BIB = "@article{knuth84, author={Donald Knuth}, title={Literate Programming}, journal={Comput. J.}, year={1984}}"
EXPORTED_BIB = r"""
@misc{uncited, publisher = {Taylor {{\&} Francis}
@article{nguyen_20,
  author = {Nguyễn, Đức and Zola, Émile},
  title = {TGF-β & DNA in 50% of Cells},
  journaltitle = {Cell Notes},
  date = {2020-03-01},
}
@book{aberg, author = {Åberg, Östen}, title = {Fjäll}, publisher = {Norstedts}, year = 1990}
@book{long,
  author = {Преображенский, Филипп and Рождественская, Анастасия and Константинопольский, Яков},
  title = {Мир}, publisher = {Наука}, year = 1925}
@misc{anonymous, title = {A Pamphlet}, year = 1900}
@misc{open, author = {Ann Open}, year = 1901, title = {Unclosed}
"""
WORDS = ["Nguyễn", "Đức", "Łukasz", "Ștefan", "α", "λόγος", "Привет", "≤", "→", "∞", "ℝ", "€", "深度学习"]
NOT_OPENED = "Only its own files can be read"
WITHHELD = "tried to read a file outside the draft"


@pytest.fixture(scope="module", autouse=True)
def _tex():
    require("pdflatex", "pandoc")


def compile_first(texts, seconds=120):
    return compile_pdf(DraftFiles(texts), next(iter(texts)), seconds)


def document(body, preamble="", kind="article"):
    """The preamble is on line 2, and the body begins on line 4."""
    return f"\\documentclass{{{kind}}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def latex(body, seconds=120):
    return compile_first({"main.tex": document(f"x {body}")}, seconds)


def text_of(compiled):
    assert compiled.pdf, (compiled.problem, compiled.log)
    return pdf_text(compiled.pdf)


def pdf_text(pdf):
    return " ".join(" ".join(page.get_text() for page in pymupdf.open(stream=pdf)).split())


def places(compiled):
    return [f"{problem.file}:{problem.line}" for problem in compiled.problems]


def picture():
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 8, 8))
    pixmap.clear_with(0)
    return pixmap.tobytes("png")


@pytest.fixture(scope="module")
def unicode_markdown():
    lines = [
        " ".join(WORDS),
        "",
        "Cut 5\u2009mm from Mu\u0308ller's <https://example.org/über>, as $β ≥ x$ [@nguyen_20; @aberg; @long].",
        "A private \ue000 sign.",
        "And שלום.",
        "See [@anonymous; @open].",
    ]
    return compile_first({"my  paper.md": "\n".join(lines), "my refs.bib": EXPORTED_BIB})


@pytest.fixture(scope="module")
def unicode_latex():
    body = [
        r"\title{Thiệu – Über}\maketitle",
        " ".join(WORDS),
        "Cut 5\u2009mm, as $β ≥ x$.",
        r"\lstinline|ξ| \cite{nguyen_20,aberg} \bibliographystyle{abbrv}\bibliography{refs}",
    ]
    source = document("\n".join(body), r"\usepackage[latin1]{inputenc}\usepackage{listings}", "amsart")
    return compile_first({"main.tex": source, "refs.bib": EXPORTED_BIB})


@pytest.mark.parametrize("made", ["unicode_markdown", "unicode_latex"])
def test_ordinary_unicode_is_in_the_pdf_as_text(made, request):
    text = text_of(request.getfixturevalue(made))
    assert [word for word in WORDS if word not in text] == []
    assert re.search("Cut 5 ?mm", text)
    assert re.search("β ?≥ ?x", text)


def test_unicode_survives_links_code_capitals_and_separate_accents(unicode_markdown, unicode_latex):
    assert "Müller" in text_of(unicode_markdown)
    assert "example.org/über" in text_of(unicode_markdown)
    assert "THIỆU – ÜBER" in text_of(unicode_latex)
    assert "ξ" in text_of(unicode_latex)
    assert unicode_latex.problems == []


def test_what_cannot_be_printed_properly_is_a_warning_on_its_line(unicode_markdown):
    no_font, right_to_left, no_author, unclosed = unicode_markdown.problems
    assert places(unicode_markdown) == ["my  paper.md:4", "my  paper.md:5", "my refs.bib:13", "my refs.bib:14"]
    assert "U+E000" in no_font.message
    assert "Hebrew" in right_to_left.message
    assert "`anonymous` has no author" in no_author.message
    assert "the entry `open` has no `}`" in unclosed.message


def test_an_exported_bib_is_printed_whole_and_in_order(unicode_markdown):
    cited, references = text_of(unicode_markdown).split("References")
    assert "(Nguyễn and Zola, 2020; Åberg, 1990; Преображенский et al., 1925)" in cited
    assert "Đức Nguyễn and Émile Zola. TGF-β & DNA in 50% of cells. Cell Notes, 2020." in references
    assert references.index("Åberg") < references.index("Nguyễn")


def test_accented_initials_are_whole_letters(unicode_latex):
    assert "[1] Ö. Åberg" in text_of(unicode_latex)
    assert "[2] Đ. Nguyễn and É. Zola" in text_of(unicode_latex)


def test_a_tex_reaches_its_chapter_and_its_bib_and_warns_of_what_is_unknown():
    body = "\\input{part}\n\\includegraphics{gone}\n\\bibliographystyle{plain}\\bibliography{\\jobname}"
    part = "As shown \\cite{knuth84}.\n% \\cite{nokey}\n\\cite{nokey}\n\\ref{nolabel}"
    main = document(body, r"\usepackage{graphicx}")
    compiled = compile_first({"main.tex": main, "part.tex": part, "main.bib": BIB})
    assert "As shown [1]" in text_of(compiled)
    assert "Literate programming" in text_of(compiled)
    assert places(compiled) == ["main.tex:5", "part.tex:3", "part.tex:4"]
    image, key, label = compiled.problems
    assert "image `gone` is not in the draft" in image.message
    assert "key `nokey` is not in the library" in key.message
    assert "`nolabel`" in label.message


def test_a_bib_that_is_not_named_is_pointed_out():
    body = "\\cite{knuth84}\n\\bibliographystyle{plain}\\bibliography{other}"
    compiled = compile_first({"main.tex": document(body), "refs.bib": BIB})
    assert places(compiled) == ["main.tex:4", "main.tex:5"]
    assert "`refs.bib` is not read" in compiled.problems[1].message


def test_a_tall_figure_in_markdown_comes_before_the_references(tmp_path):
    pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 400, 2000)).save(tmp_path / "tall.png")
    texts = {"main.md": "See [@knuth84].\n\n![A tall plot](tall.png)\n", "refs.bib": BIB}
    text = text_of(compile_pdf(DraftFiles(texts, {"tall.png": tmp_path / "tall.png"}), "main.md", 120))
    assert text.index("A tall plot") < text.index("References")


def test_markdown_is_set_as_the_preview_shows_it():
    source = [
        "Keep ~~gone~~ this.",
        "# Heading",
        "Points:",
        "- first",
        "",
        r"$$\begin{align} a &= b \end{align}$$",
        "",
        "|left|right|\n|-|-|\n|1|2|",
        "",
        "A List<String> <!-- aside -->",
    ]
    compiled = compile_first({"main.md": "\n".join(source)})
    assert "Keep gone this. Heading Points: • first a = b (1) left right" in text_of(compiled)
    page = pymupdf.open(stream=compiled.pdf)[0]
    rules = [drawing["rect"] + (0, -0.1, 0, 0.1) for drawing in page.get_drawings()]
    struck = [word for *box, word, _, _, _ in page.get_text("words") if any(rule.intersects(box) for rule in rules)]
    assert "gone" in struck
    assert "Keep" not in struck
    assert places(compiled) == ["main.md:12"]
    assert "`<String>`" in compiled.problems[0].message


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"main.md": "# Title\n\n\\badmacro\n"}, "main.md:3: Undefined control sequence `\\badmacro`"),
        ({"main.md": "---\ntitle: A\n---\n\n|a|b|\n|-|-|\n|$x^2^3$|4|\n|5|6|\n"}, "main.md:7: Double superscript"),
        ({"main.md": "---\ntitle: A\nsubtitle: b: c\n---\nText"}, "main.md:3: The frontmatter is not valid YAML"),
        ({"main.md": "---\nbiblio-style: plain\n---\n[@knuth84]", "a.bib": BIB}, "main.md:2: This bibliography style"),
        ({"main.md": ""}, "main.md: The document has no text"),
        ({"main.tex": document("\\textbf{a\n\\bad\nb}")}, "main.tex:5: Undefined control sequence `\\bad`"),
        ({"main.tex": document(r"\input{part}"), "part.tex": "a\nb & c"}, "part.tex:2: Misplaced alignment tab"),
        ({"main.tex": document(r"\input{part}"), "part.tex": "a\n\\begin{center}\nb"}, "part.tex:2: `\\begin{center}`"),
        ({"main.tex": document(r"\input{part}"), "part.tex": "a\n\\textbf{open\nb"}, "part.tex:2: File ended"),
        ({"main.tex": document("a\n\\input{gone}\n\nb")}, "main.tex:5: The draft has no file `gone.tex`"),
        ({"part.tex": "Only a chapter."}, "part.tex:1: This file has no `\\documentclass`"),
        ({"main.tex": document("a", r"\usepackage{fontspec}")}, "main.tex:2: This package needs XeLaTeX"),
        (
            {
                "main.tex": document(r"\cite{b}\bibliographystyle{plain}\bibliography{refs}"),
                "refs.bib": f"{BIB}\n@misc{{b, title={{\\bad x}}}}",
            },
            "refs.bib:2: In the entry `b`: Undefined control sequence",
        ),
    ],
)
def test_an_error_names_the_persons_own_file_and_line(texts, expected):
    compiled = compile_first(texts)
    assert compiled.pdf is None
    assert compiled.problems[0].severity == "error"
    assert compiled.problem.startswith(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (document("a", r"\usepackage{url,nosuch}"), "main.tex:2: TeX lacks `nosuch.sty`"),
        (document("a", kind="nosuch"), "main.tex:1: TeX lacks `nosuch.cls`"),
        (document("\\cite{a}\n\\bibliographystyle{nosuch}\\bibliography{a}"), "main.tex:5: TeX lacks `nosuch.bst`"),
    ],
)
def test_a_missing_package_is_named_with_how_to_install_it(source, expected):
    problem = compile_first({"main.tex": source}).problem
    assert problem.startswith(expected)
    assert "`tlmgr install nosuch`" in problem


def test_a_common_package_is_named_as_each_installer_knows_it():
    assert "`sudo apt install texlive-pictures`" in missing_package("tikz.sty")
    assert "`tlmgr install pgf`" in missing_package("tikz.sty")


def test_a_missing_program_is_named_with_how_to_install_it(monkeypatch, tmp_path):
    for program in ("pdflatex", "bibtex", "makeindex", "kpsewhich"):
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs pandoc, which is not installed" in compile_first({"main.md": "Text"}).problem
    assert "`sudo apt install pandoc`" in compile_first({"main.md": "Text"}).problem
    (tmp_path / "pdflatex").unlink()
    assert "`sudo apt install texlive-latex-recommended" in latex("").problem


def test_the_route_adds_the_librarys_entries_and_the_drafts_images(bakery, web):
    (paper,) = [document for document in bakery.documents() if document.kind == "paper"]
    source = f"See [@{paper.citation_key}].\nSee [@nokey].\n\n![A plot](plot.png)\n\n![Lost](lost.png)\n"
    draft = Drafts(bakery.home).create("Bread", "main.md", source)
    add_image(draft, "plot.png", picture())
    draft.path("old.bib").write_bytes("@misc{a, title={Müller}}".encode("latin-1"))
    path = f"drafts/{draft.id}/files/main.md/pdf"
    made = web.post(path).json()
    pdf = web.get(path).content
    problems = {(problem["file"], problem["line"]): problem for problem in made["problems"]}
    assert made["made"] is True
    assert made["problem"] is None
    assert "`nokey`" in problems["main.md", 2]["message"]
    assert problems["main.md", 2]["severity"] == "warning"
    assert "`lost.png`" in problems["main.md", 6]["message"]
    assert "UTF-8" in problems["old.bib", None]["message"]
    assert "Ada Baker. Temperature and Dough" in pdf_text(pdf)
    assert "Figure 1: A plot" in pdf_text(pdf)
    assert len(pymupdf.open(stream=pdf)[0].get_images()) == 1
    assert draft.names() == ["main.md", "old.bib"]

    draft.path("main.md").write_text("\\badmacro")
    failed = web.post(path).json()
    assert failed["made"] is False
    assert failed["problem"].startswith("main.md:1: ")
    assert web.get(path).content == pdf


def test_a_loop_is_stopped():
    assert "more than 1 s" in latex(r"\def\a{\a}\a", seconds=1).problem


@pytest.mark.parametrize(
    "body",
    [
        r"\immediate\write18{touch TARGET}",
        r'\input{|"touch TARGET"}',
        r"\cite{a}\bibliographystyle{plain}\bibliography{$(touch${IFS}TARGET)}",
        r"\newwrite\f\immediate\openout\f=TARGET \immediate\write\f{x}",
    ],
)
def test_a_tex_can_run_no_command_and_write_nowhere(tmp_path_factory, body):
    folder = tmp_path_factory.mktemp("target")
    compiled = latex(body.replace("TARGET", str(folder / "made")))
    assert "pdfTeX" in compiled.log
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (r"\input{SECRET}", NOT_OPENED),
        (r"\input{../../../../../..SECRET}", NOT_OPENED),
        (r"\immediate\pdfobj stream file {SECRET}", WITHHELD),
        (r"\pdfmapfile{+SECRET}", WITHHELD),
        (r"\ifcsname r@a\endcsname\else\immediate\pdfobj stream file {SECRET}\fi\label{a}", WITHHELD),
    ],
)
def test_a_tex_can_read_nothing_outside_the_draft(tmp_path_factory, body, problem):
    (secret := tmp_path_factory.mktemp("outside") / "secret.tex").write_text("zqsecret")
    compiled = latex(body.replace("SECRET", str(secret)))
    assert compiled.pdf is None
    assert problem in compiled.problem
    assert bool(compiled.log) == (problem == NOT_OPENED)
    assert "zqsecret" not in compiled.log + compiled.problem


def test_markdown_can_read_nothing_outside_the_draft(tmp_path_factory):
    (secret := tmp_path_factory.mktemp("outside") / "secret.tex").write_text(r"\newcommand{\leak}{zqsecret}")
    compiled = compile_first({"a.md": f"\\iffalse\n\n\\input{{{secret}}}\n\n\\fi\n\nIt is $\\leak$."})
    assert compiled.pdf is None
    assert NOT_OPENED in compiled.problem
    assert compiled.log
    assert "zqsecret" not in compiled.log
