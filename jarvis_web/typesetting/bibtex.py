"""Running BibTeX on the draft's .bib files, and on the library's entries for the cited keys that those lack."""

import re
from collections.abc import Callable
from pathlib import Path

from jarvis_core.lists import distinct
from jarvis_core.text.bib_entries import entry_checksums
from jarvis_web.typesetting.bib_files import (
    for_bibtex_styles,
    unclosed_keys,
    undisguised,
    with_disguised_names,
    with_entries_closed,
    with_signs_escaped,
)
from jarvis_web.typesetting.markdown import ALL_BIBLIOGRAPHIES
from jarvis_web.typesetting.problems import Place, Problem, Sources, warning
from jarvis_web.typesetting.sandbox import JOB_NAME, Sandbox

EntriesFor = Callable[[list[str]], str]
"""Gives the BibTeX entries of those of these keys that the library has."""

_LIBRARY = "jarvis-library"
_DATABASES = re.compile(r"^\\bibdata\{(.*)\}$", re.M)
_CITATION = re.compile(r"^\\citation\{(.*)\}$", re.M)
_SYNTAX_ERROR = re.compile(r"^(.+)---line (\d+) of file (\S+)\.bib$", re.M)
_EMPTY_FIELD = re.compile(r"^Warning--(?:empty|to sort, need) (author|title|year|journal|booktitle).* in (\S+)$", re.M)


class Bibliography:
    """The list of references of one PDF. BibTeX reads copies, so the draft's own .bib files stay as they are."""

    def __init__(self, sandbox: Sandbox, texts: dict[str, str], main: str, entries_for: EntriesFor) -> None:
        self._sandbox = sandbox
        self._texts = {name: text for name, text in texts.items() if name.lower().endswith(".bib")}
        self._main = main
        self._entries_for = entries_for
        self.used: dict[str, str] = {}
        """The names of the draft's .bib files that were read, by the names of their copies."""
        self._absent: list[str] = []
        self._unclosed: list[str] = []
        self.has_run = False

    def make(self) -> None:
        """Write the .bbl file, if the first pass has asked for one."""
        auxiliary = {path: path.read_text("utf-8", "replace") for path in self._sandbox.folder.glob("*.aux")}
        whole = "\n".join(auxiliary.values())
        named = _DATABASES.search(whole)
        if not named:
            return
        is_biblatex = "\\bibstyle{biblatex}" in whole
        databases = [copy for name in named[1].split(",") for copy in self._databases(name.strip())]
        copies = {copy: self._texts[name] for copy, name in self.used.items()}
        defined = {key for text in copies.values() for key in entry_checksums(text)}
        cited = distinct(key.strip() for keys in _CITATION.findall(whole) for key in keys.split(","))
        copies[_LIBRARY] = self._entries_for([key for key in cited if key not in defined])
        for copy, text in copies.items():
            self._unclosed += [key for key in unclosed_keys(text) if key in cited or "*" in cited]
            closed = with_entries_closed(text)
            for_style = closed if is_biblatex else for_bibtex_styles(closed)
            self._sandbox.write(f"{copy}.bib", with_disguised_names(with_signs_escaped(for_style)))
        command = f"\\bibdata{{{','.join([*distinct(databases), _LIBRARY])}}}"
        for path, text in auxiliary.items():
            path.write_text(text.replace(named[0], command), encoding="utf-8")
        self._sandbox.run_tex("bibtex", JOB_NAME)
        self._sandbox.write(f"{JOB_NAME}.bbl", undisguised(self._sandbox.output(".bbl")))
        self.has_run = True

    def problems(self, sources: Sources) -> list[Problem]:
        log = self._sandbox.output(".blg")
        problems = []
        for key in self._unclosed:
            message = f"A `{{` in the entry `{key}` has no `}}`, so the entry may be printed wrongly. Add it."
            problems.append(warning(message, sources.entry(key) or sources.citations_of(key)[0]))
        for cause, line, copy in _SYNTAX_ERROR.findall(log):
            if copy in self.used:
                message = f"BibTeX skipped the rest of an entry, here or just above. It says: {cause}."
                problems.append(warning(message, Place(self.used[copy], int(line))))
        unread = [name for name in self._texts if name not in self.used.values()]
        if self._absent and unread:
            message = f"The draft has no `{self._absent[0]}`, and its `{unread[0]}` is not read. Name that here."
            problems.append(warning(message, sources.first(r"\\(?:bibliography|addbibresource)\b")))
        for field, key in _EMPTY_FIELD.findall(log):
            place = sources.entry(key)
            advice = "Add it to the entry." if place else "Add it to the paper's record in the library."
            problems.append(warning(f"`{key}` has no {field}. {advice}", place or sources.citations_of(key)[0]))
        return problems

    def _databases(self, name: str) -> list[str]:
        """What BibTeX is to read for a name that the document gives. It cannot open a name that has a space."""
        stem = re.sub(r"(?i)\.bib$", "", name.removeprefix("./"))
        if stem == JOB_NAME and not (self._sandbox.folder / f"{stem}.bib").exists():
            stem = Path(self._main).stem  # The document wrote `\jobname`.
        own = [
            file for file in self._texts if stem == ALL_BIBLIOGRAPHIES or _comparable(file[:-4]) == _comparable(stem)
        ]
        if own:
            copies = {f"jarvis-bib-{list(self._texts).index(file)}": file for file in own}
            self.used |= copies
            return list(copies)
        # It may be one of TeX's own, or one that the document has written. If not, the library's entries stand in.
        if Path(stem).name == stem and self._sandbox.installed(f"{stem}.bib"):
            return [stem]
        self._absent.append(f"{stem}.bib")
        return []


def _comparable(stem: str) -> str:
    """LaTeX drops the spaces from the name."""
    return stem.replace(" ", "").casefold()
