"""Reading problems from TeX's log, and tracing each to the person's own file and line."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from jarvis_core.lists import distinct
from jarvis_web.typesetting.installing import missing_language, missing_package
from jarvis_web.typesetting.markdown import GENERATED, NO_IMAGE, markdown_line, missing_image
from jarvis_web.typesetting.problems import Place, Problem, Sources, error, warning, without_comments
from jarvis_web.typesetting.sandbox import JOB_NAME

_ERROR = re.compile(r"^(?:(?P<file>\.?/[^\n:]+):(?P<line>\d+): |! ?)(?P<text>.+(?:\n\([\w.-]+\) +.+)*)", re.M)
_COMMAND_AT_END = re.compile(r"(\\(?:[A-Za-z@]+|.)) ?$")
_NOT_FOUND = re.compile(r"(?:File|Encoding file|I can't find file) `(.+?)'")
_UNKNOWN_LANGUAGE = re.compile(r"babel Error: Unknown (?:option|language) [`'](\w+)'")
_BAD_IMAGE = re.compile(r"pdfTeX error.*\(file (?:\./)?(.+)\): ")
_RUNAWAY = re.compile(r"^Runaway \w+\?\n\{?(.{1,30})", re.M)
_UNDEFINED = re.compile(r"Warning: (Citation|Reference) [`'](.+?)' (?:on page \S+ )?undefined")
_MISSING_IMAGE = re.compile(r"^jarvis-missing-image: (.*)$", re.M)
_LOST_CHARACTER = re.compile(r"^Missing character: There is no (.+?) in font (?!nullfont)(\S+)!", re.M)
_MISSING_STYLE = re.compile(r"^I couldn't open style file (.+\.bst)$", re.M)
_STYLE_COMMAND = r"\\bibliographystyle|^biblio-style"
_BIBITEM = re.compile(r"\\bibitem(?s:\[.*?\](?=\{))?\{([^{}]*)\}")
_OPENED_PACKAGE = re.compile(r"\((/[^\s()]+\.(?:sty|cls))")
_UNCLOSED = re.compile(r"(\\begin\{(.+?)\})(?: on input line (\d+))? ended by (\\end\{.+?\})")
_ADVICE = {
    "Too deeply nested": "LaTeX nests lists four levels deep at most.",
    "Missing $ inserted": "`_`, `^` and maths commands need `$…$` around them. Write `\\_` for an underscore.",
    "Misplaced alignment tab": "Write `\\&` for an ampersand.",
    "You can't use `macro parameter": "Write `\\#` for a number sign.",
    "File ended while scanning": "A `{` has no `}`.",
    "Paragraph ended before": "A `{` has no `}`, or there is a blank line inside the command.",
}


@dataclass(frozen=True)
class TexLog:
    """The log of pdfLaTeX's last pass, with the texts that its line numbers refer to."""

    text: str
    sources: Sources
    generated: str
    """The LaTeX that pandoc wrote, if the main file is Markdown."""
    bbl: str
    bibtex_log: str

    def first_error(self) -> Problem:
        found = _ERROR.search(self.text)
        if not found:
            return error("The document has no text, so there is no page to make.", Place(self.sources.main))
        text = " ".join(re.sub(r"\n\([\w.-]+\)", "", found["text"]).split())
        return self._missing_thing(text) or self._unfinished(text) or self._at_line(found, text)

    def bibliography_error(self) -> Problem | None:
        """Why BibTeX could write no bibliography at all, if that is so."""
        if style := _MISSING_STYLE.search(self.bibtex_log):
            return error(missing_package(style[1]), self.sources.first(_STYLE_COMMAND))
        if "I found no \\bibstyle command" in self.bibtex_log:
            message = "The bibliography has no style. Add a line such as `\\bibliographystyle{plain}`."
            return error(message, self.sources.first(r"\\bibliography\b"))
        return None

    def warnings(self) -> list[Problem]:
        problems = []
        for kind, key in distinct(_UNDEFINED.findall(self.text)):
            if kind == "Citation":
                problems += [warning(self._unknown_key(key), place) for place in self.sources.citations_of(key)]
            else:
                place = self.sources.first(rf"ref\*?\{{{re.escape(key)}\}}")
                problems.append(warning(f"No `\\label` is named `{key}`, so the PDF shows ?? here.", place))
        images = distinct(_MISSING_IMAGE.findall(self.text))
        problems += [missing_image(name, self.sources) for name in images if name != NO_IMAGE]
        for character, font in distinct(_LOST_CHARACTER.findall(self.text)):
            message = f"The font {font} has no character `{character}`, so the PDF lacks it. Choose another font."
            problems.append(warning(message, Place(self.sources.main)))
        return problems

    def _unknown_key(self, key: str) -> str:
        if not self.bibtex_log and "\\bibitem" not in "".join(self.sources.texts.values()):
            commands = "`\\bibliographystyle{plain}` and `\\bibliography{references}`"
            return f"`{key}` is cited, but the document has no bibliography. Add {commands} at its end."
        return f"The key `{key}` is not in the library or the draft's bibliography. Correct it, or add the paper."

    def _missing_thing(self, text: str) -> Problem | None:
        """TeX reports a file that it lacks only after reading on, so the place is where the name is written."""
        if language := _UNKNOWN_LANGUAGE.search(text):
            return error(missing_language(language[1]), self.sources.first(rf"\b{language[1]}\b|^lang:"))
        if "requires either XeTeX or LuaTeX" in text or "cannot be run with pdf" in text.lower():
            message = "This package needs XeLaTeX or LuaLaTeX, and Jarvis runs pdfLaTeX. Unicode works without it."
            return error(message, self.sources.first("fontspec|unicode-math|polyglossia|xeCJK"))
        if "Bibliography not compatible with author-year" in text:
            option = (
                "`natbiboptions: numbers` to the frontmatter" if self.generated else "the option `numbers` to natbib"
            )
            message = f"This bibliography style has only numbers. Add {option}, or choose one such as `plainnat`."
            return error(message, self.sources.first(_STYLE_COMMAND))
        if image := _BAD_IMAGE.search(text):
            message = f"The image `{image[1]}` cannot be read. Save it again as PNG, JPEG or PDF."
            return error(message, self._naming(image[1]))
        missing = _NOT_FOUND.search(text)
        if not missing:
            return None
        name = missing[1]
        if name.endswith((".sty", ".cls", ".def", ".fd", ".ldf", ".code.tex")):
            return error(missing_package(name), self._loading(name))
        return error(f"The draft has no file `{name}`. Only its own files can be read.", self._naming(name))

    def _unfinished(self, text: str) -> Problem | None:
        """These errors come only at the end of a paragraph or a file, long after their cause."""
        if "no legal \\end found" in self.text and text.startswith("Emergency stop"):
            main = self.sources.main
            place = Place(main, self.sources.texts[main].rstrip().count("\n") + 1)
            return error("The document ends without `\\end{document}`.", place)
        runaway = _RUNAWAY.search(self.text)
        if runaway and text.startswith("File ended"):
            words = re.findall(r"\w+", runaway[1])[:3]
            command = re.escape(text.rstrip(" .").split()[-1])
            places = (self.sources.first(pattern) for pattern in (r"\{\W*" + r"\W+".join(words), command))
            return error(_explained(text), next((place for place in places if place.line), Place(self.sources.main)))
        return None

    def _at_line(self, found: re.Match[str], text: str) -> Problem:
        file = (found["file"] or "").removeprefix("./")
        line = int(found["line"] or 0)
        context = self.text[found.end() :].lstrip("\n").partition("\n")[0]
        command = _COMMAND_AT_END.search(context) if text.startswith("Undefined control sequence") else None
        message = _explained(text)
        if command:
            advice = "write `\\\\` for a backslash" if file == GENERATED else "load its package"
            message = f"Undefined control sequence `{command[1]}`. Check its spelling, or {advice}."
        if file == f"{JOB_NAME}.bbl":
            return self._in_bibliography(line, message)
        source = self.generated if file == GENERATED else self.sources.texts.get(file)
        if source is None:
            return error(message, self._loading(file) if file.startswith("/") else Place(self.sources.main))
        if command:
            line = _last_line_with(command[1], source, line)
        if unclosed := _UNCLOSED.search(text):
            return self._unclosed(unclosed, file, line)
        return error(message, self._own_place(file, line))

    def _unclosed(self, found: re.Match[str], file: str, line: int) -> Problem:
        """TeX gives the line of the `\\begin`, but not its file."""
        begin, environment, begin_line, end = found.groups()
        if environment == "document":
            return error(f"`{end}` has no `\\begin`.", self._own_place(file, line))
        number = int(begin_line or line)
        texts = {GENERATED: self.generated} | self.sources.texts
        holders = (name for name in (file, *texts) if begin in "".join(texts[name].split("\n")[number - 1 : number]))
        holder = next(holders, None)
        place = self._own_place(holder, number) if holder else self._own_place(file, line)
        return error(f"`{begin}` is ended by `{end}`. Add `\\end{{{environment}}}` before that.", place)

    def _own_place(self, file: str, line: int) -> Place:
        if file == GENERATED:
            return Place(self.sources.main, markdown_line(self.sources, self.generated, line))
        return Place(file, line)

    def _in_bibliography(self, line: int, message: str) -> Problem:
        keys = _BIBITEM.findall("\n".join(self.bbl.split("\n")[:line]))
        if not keys:
            return error(f"In the bibliography: {message}", Place(self.sources.main))
        key = keys[-1]
        if entry := self.sources.entry(key):
            return error(f"In the entry `{key}`: {message}", entry)
        return error(f"In the library's record of `{key}`: {message}", self.sources.citations_of(key)[0])

    def _loading(self, package: str) -> Place:
        """Where the draft loads the package, or else the latest package that it does load, which needs that one."""
        packages = [package, *reversed(_OPENED_PACKAGE.findall(self.text))]
        places = (self._naming(PurePath(path).name) for path in packages)
        return next((place for place in places if place.line), Place(self.sources.main))

    def _naming(self, file: str) -> Place:
        """Where a command names the file, with or without its suffix."""
        stem = re.sub(r"\.\w+$", "", file.removeprefix("./"))
        return self.sources.first(rf"(?:[{{(<,]|\\input |^[ \t]*) *{re.escape(stem)}(?:\.\w+)?[ \t]*(?:[}})>,]|$)")


def _explained(text: str) -> str:
    text = text.removeprefix("LaTeX Error: ").rstrip(" .")
    advice = next((advice for start, advice in _ADVICE.items() if text.startswith(start)), "")
    return f"{text}. {advice}".strip()


def _last_line_with(command: str, latex: str, reported: int) -> int:
    """TeX reports a command inside an argument or an environment at the line where that ends."""
    lines = without_comments(GENERATED, latex).split("\n")[:reported]
    pattern = re.compile(re.escape(command) + "(?![A-Za-z])")
    return next((number for number in range(len(lines), 0, -1) if pattern.search(lines[number - 1])), reported)
