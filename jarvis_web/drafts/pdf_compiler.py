"""Making a PDF from a draft, with a list of what is wrong by the person's own files and lines."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from jarvis_core.errors import UsageError
from jarvis_core.lists import distinct
from jarvis_core.text.strings import composed, printable
from jarvis_web.typesetting.bibtex import Bibliography, EntriesFor
from jarvis_web.typesetting.characters import character_problems, declarations
from jarvis_web.typesetting.glyphs import Glyphs
from jarvis_web.typesetting.installing import missing_programs
from jarvis_web.typesetting.markdown import GENERATED, translate
from jarvis_web.typesetting.problems import Place, Problem, Sources, error, warning, without_comments
from jarvis_web.typesetting.sandbox import JOB_NAME, Sandbox
from jarvis_web.typesetting.tex_log import TexLog

_LOG_CHARACTERS = 20_000
_MAX_PASSES = 6
_MAX_WARNINGS = 100
_SETUP = Path(__file__).parents[1] / "typesetting" / "setup.tex"
_LATEX_OPTIONS = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error", "-recorder")
_UNREADABLE_MESSAGE = "This file was left out, as it is too large or is not UTF-8. Split it, or save it as UTF-8."
_READ_OUTSIDE_MESSAGE = "It tried to read a file outside the draft, so neither the PDF nor the log is shown."


@dataclass(frozen=True)
class DraftFiles:
    """What a PDF can be made from."""

    texts: dict[str, str]
    images: dict[str, Path] = field(default_factory=dict)
    entries_for: EntriesFor = lambda keys: ""
    unreadable: list[str] = field(default_factory=list)
    """The names of the text files that are not in `texts`, since they could not be read."""


@dataclass(frozen=True)
class Compiled:
    pdf: bytes | None
    log: str
    problems: list[Problem]
    """If there is no PDF, the first is the error that stopped it. The others are warnings."""

    @property
    def problem(self) -> str | None:
        """Why there is no PDF, in one line."""
        return None if self.pdf else str(self.problems[0])


def missing_tools(name: str) -> list[str]:
    needed = ["pdflatex", "bibtex"]
    if name.lower().endswith(".md"):
        needed.append("pandoc")
    return [tool for tool in needed if not shutil.which(tool)]


def compile_pdf(files: DraftFiles, name: str, seconds: int) -> Compiled:
    """Typeset one of a draft's files, in a scratch folder that holds the draft's files and nothing else."""
    if not name.lower().endswith((".md", ".tex")) or name not in files.texts:
        raise UsageError("Only a draft's .md and .tex files make a PDF.")
    if missing := missing_tools(name):
        return Compiled(None, "", [error(missing_programs(missing))])
    with tempfile.TemporaryDirectory(prefix="jarvis-") as scratch:
        try:
            return _Job(Sandbox(Path(scratch).resolve(), seconds), files, name).run()
        except subprocess.TimeoutExpired:
            message = f"It took more than {seconds} s (`drafts.compile_seconds`), and was stopped."
            return Compiled(None, "", [error(message, Place(name))])


class _Job:
    """One making of one PDF."""

    def __init__(self, sandbox: Sandbox, files: DraftFiles, main: str) -> None:
        self._sandbox = sandbox
        self._main = main
        self._texts = {name: _clean(text) for name, text in files.texts.items()}
        self._images = files.images
        self._left_out = [warning(_UNREADABLE_MESSAGE, Place(name)) for name in files.unreadable]
        self._bibliography = Bibliography(sandbox, self._texts, main, lambda keys: _clean(files.entries_for(keys)))
        self._glyphs = Glyphs(sandbox)
        self._generated = ""

    def run(self) -> Compiled:
        for name, text in self._texts.items():
            self._sandbox.write(name, text)
        for name, path in self._images.items():
            shutil.copyfile(path, self._sandbox.folder / name)
        if self._main.lower().endswith(".tex"):
            return self._typeset(self._main, [])
        translation = translate(self._sandbox, self._sources(), list(self._images))
        if translation.latex is None:
            return Compiled(None, "", translation.problems)
        self._generated = translation.latex
        self._sandbox.write(GENERATED, translation.latex)
        return self._typeset(GENERATED, translation.problems)

    def _typeset(self, file: str, earlier: list[Problem]) -> Compiled:
        sandbox = self._sandbox
        shutil.copyfile(_SETUP, sandbox.folder / "jarvis-setup.tex")
        spaced = file.replace(" ", "\\space ")  # TeX would read two spaces as one.
        sandbox.write(f"{JOB_NAME}.tex", f"\\input{{jarvis-setup.tex}}\n\\input{{{spaced}}}\n")
        has_finished = self._run_passes()
        if sandbox.may_have_read_outside():
            return Compiled(None, "", [error(_READ_OUTSIDE_MESSAGE, Place(self._main))])
        sources = self._sources()
        log_text = sandbox.without_paths(sandbox.output(".log"))
        log = TexLog(log_text, sources, self._generated, sandbox.output(".bbl"), sandbox.output(".blg"))
        shown = (log.text + log.bibtex_log)[-_LOG_CHARACTERS:]
        pdf = sandbox.folder / f"{JOB_NAME}.pdf"
        warnings = self._left_out + earlier + self._bibliography.problems(sources)
        if fault := self._fault(log, has_pdf=has_finished and "\nOutput written on " in log.text):
            return Compiled(None, shown, [fault, *_listed(warnings)])
        warnings += log.warnings() + character_problems(self._glyphs.drawn, self._glyphs.lacking, sources)
        return Compiled(pdf.read_bytes(), shown, _listed(warnings))

    def _run_passes(self) -> bool:
        """Run pdfLaTeX until the references settle. Returns whether it finished.

        latexmk would do the same, but it hands names from the document to a shell.
        """
        sandbox = self._sandbox
        previous_references = ""
        for number in range(_MAX_PASSES):
            typeset = [text for name, text in self._texts.items() if not name.lower().endswith(".bib")]
            characters = "".join([*typeset, self._generated, sandbox.output(".bbl")])
            sandbox.write("jarvis-characters.tex", declarations(characters))
            if sandbox.run_tex("pdflatex", *_LATEX_OPTIONS, f"{JOB_NAME}.tex").status:
                return False
            references = sandbox.output(".aux") + sandbox.output(".toc")
            if number == 0:
                self._bibliography.make()
            if number == 0 and sandbox.output(".idx"):
                sandbox.run_tex("makeindex", JOB_NAME)
            # The bibliography may need glyphs too, and drawing them all at once saves starting a worker twice.
            waits_for_bibliography = number == 0 and self._bibliography.has_run
            has_new_glyphs = not waits_for_bibliography and self._glyphs.supply(sandbox.output(".log"))
            if references == previous_references and not (has_new_glyphs or waits_for_bibliography):
                break
            previous_references = references
        return True

    def _fault(self, log: TexLog, *, has_pdf: bool) -> Problem | None:
        """What stops the PDF, if anything does."""
        latex = "".join(without_comments(name, text) for name, text in log.sources.texts.items())
        if not has_pdf and not self._generated and "\\documentclass" not in latex:
            message = "This file has no `\\documentclass`. Make the PDF from the file that includes it, or add one."
            return error(message, Place(self._main, 1))
        if not has_pdf:
            return log.first_error()
        if self._sandbox.output(".bcf"):
            message = "biber can read any file or URL, so it is not run. Give biblatex the option `backend=bibtex`."
            return error(message, log.sources.first(r"\{biblatex\}"))
        return log.bibliography_error()

    def _sources(self) -> Sources:
        """The main file, and those of the others that have been read so far."""
        read = {line.removeprefix("INPUT ").removeprefix("./") for line in self._sandbox.output(".fls").splitlines()}
        names = [self._main, *(name for name in self._texts if name in read), *self._bibliography.used.values()]
        return Sources({name: self._texts[name] for name in names})


def _clean(text: str) -> str:
    """The text with its accents composed, and without the control characters that stop TeX."""
    return composed(printable(text.replace("\r\n", "\n")))


def _listed(warnings: list[Problem]) -> list[Problem]:
    by_place = sorted(distinct(warnings), key=lambda problem: (problem.file or "", problem.line or 0))
    return by_place[:_MAX_WARNINGS]
