import pymupdf
import pytest

from jarvis_web.drafts.pdf_compiler import DraftFiles, compile_pdf
from tests.support.processes import require

BIB = "@article{knuth84, author={Donald Knuth}, title={Literate Programming}, journal={Comput. J.}, year={1984}}"
NOT_OPENED = "Only its own files can be read"
WITHHELD = "tried to read a file outside the draft"


@pytest.fixture(autouse=True)
def _tex():
    require("pdflatex", "pandoc")


def latex(body, seconds=120, **more):
    return compile_pdf(
        DraftFiles({"a.tex": f"\\documentclass{{article}}\\begin{{document}}\nx {body}\n\\end{{document}}", **more}),
        "a.tex",
        seconds,
    )


def text_of(compiled):
    assert compiled.pdf, (compiled.problem, compiled.log)
    return " ".join(" ".join(page.get_text() for page in pymupdf.open(stream=compiled.pdf)).split())


def test_a_tex_reaches_its_chapter_and_its_bib():
    body = r"\input{part} \bibliographystyle{plain}\bibliography{refs}"
    text = text_of(latex(body, **{"part.tex": r"As shown \cite{knuth84}.", "refs.bib": BIB}))
    assert "As shown [1]" in text
    assert "Literate programming" in text


def test_markdown_exports_with_citations_maths_and_greek():
    source = "---\nprivate: true\n---\n# Title\n\nTGF-β is ≥ $x^2$ in Müller [@knuth84]."
    source += "\n\n|a|b|\n|-|-|\n|1|2|\n\n![plot](/a.png)"
    text = text_of(compile_pdf(DraftFiles({"my paper.md": source, "refs.bib": BIB}), "my paper.md", 120))
    assert all(words in text for words in ("TGF-β", "Knuth, 1984", "Literate programming"))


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


def test_a_failure_shows_its_line_a_loop_is_stopped_and_a_missing_tool_is_named(monkeypatch, tmp_path):
    failed = latex(r"\nonsense")
    assert "Undefined control sequence" in failed.problem
    assert "a.tex:2" in failed.problem
    assert "pdfTeX" in failed.log
    assert "more than 1 s" in latex(r"\def\a{\a}\a", 1).problem
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs pdflatex" in latex("").problem


def test_markdown_can_read_nothing_outside_the_draft(tmp_path_factory):
    (secret := tmp_path_factory.mktemp("outside") / "secret.tex").write_text(r"\newcommand{\leak}{zqsecret}")
    compiled = compile_pdf(
        DraftFiles({"a.md": f"\\iffalse\n\n\\input{{{secret}}}\n\n\\fi\n\nIt is $\\leak$."}), "a.md", 120
    )
    assert compiled.pdf is None
    assert NOT_OPENED in compiled.problem
    assert compiled.log
    assert "zqsecret" not in compiled.log
