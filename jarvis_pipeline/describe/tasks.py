"""The three things that a model is asked about a paper."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from jarvis_core.llm.errors import BadReplyError
from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.models import Model
from jarvis_core.llm.prompts.files import Prompts, default_prompt
from jarvis_core.llm.transcript import DATA_RULE, Message, Prompt, as_data
from jarvis_core.privacy.sources import Source
from jarvis_core.process.workers import Crash
from jarvis_core.text.strings import one_line, squash
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.tasks import Changed, read_figures
from jarvis_pipeline.store.descriptions import Caption, Description
from jarvis_pipeline.store.records import CatalogEntry, Metadata
from jarvis_pipeline.store.tables.conversions import CONVERSIONS
from jarvis_pipeline.store.tables.readings import READINGS

SUMMARY_CHARACTERS = 60_000
_OPENING_CHARACTERS = 4000


class NotYetError(Exception):
    """The paper has no text until OCR has run, or its file has just changed."""


class Byline(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    authors: list[str]


@dataclass(frozen=True)
class Describer:
    """Each task yields after each call, so that the caller can save what was paid for and mind the time."""

    stage: StageContext
    gateway: Gateway
    model: Model
    entry: CatalogEntry
    description: Description

    def metadata(self) -> Iterator[None]:
        opening = self._text()[:_OPENING_CHARACTERS]
        read = self.gateway.structured(
            self.model, _prompt(default_prompt("metadata"), opening), self._errand("metadata"), Byline
        )
        # A model that finds nothing makes something up.
        title, *authors = (
            one_line(value) if squash(value) and squash(value) in squash(opening) else ""
            for value in (read.title, *read.authors)
        )
        self.description.metadata = Metadata(origin="model", title=title or None, authors=list(filter(None, authors)))
        yield from ()

    def summary(self) -> Iterator[None]:
        prompt = _prompt(Prompts(self.stage.home).read("summary"), self._text()[:SUMMARY_CHARACTERS])
        self.description.summary = self._say(prompt, "summary")
        yield from ()

    def captions(self) -> Iterator[None]:
        figures = self.stage.workers.run_one(read_figures, (self.entry.file or "", self.entry.reading_key or ""))
        if isinstance(figures, Changed):
            raise NotYetError
        if isinstance(figures, Crash):
            raise BadReplyError(f"its figures could not be drawn: {figures.reason}.")
        captions = self.description.captions
        for figure in figures:
            if not any((one.page, one.box) == (figure.page, figure.box) for one in captions):
                prompt = _prompt(
                    default_prompt("figure"), f"{self.entry.title}\n{figure.printed_caption[:1500]}", figure.png
                )
                try:
                    text = self._say(prompt, "figure caption")
                except BadReplyError:
                    text = ""
                captions.append(Caption(figure.page, figure.box, text))
                yield
        if missed := sum(not one.text for one in captions):
            raise BadReplyError(f"{self.model.spec} gave no caption for {missed} of its figures.")

    def _text(self) -> str:
        keys = self.entry.page_keys
        reading = self.stage.batches(READINGS).get([self.entry.reading_key]).get(self.entry.reading_key)
        texts = list(reading.texts) if reading else []
        converted = self.stage.batches(CONVERSIONS).get(keys) if reading and reading.scanned else {}
        for index, key in enumerate(keys if converted else ()):
            texts[index] = (converted[key].text if key in converted else None) or texts[index]
        if not any(map(str.strip, texts)):
            raise NotYetError
        return "\n\n".join(texts).strip()

    def _say(self, prompt: Prompt, purpose: str) -> str:
        text = self.gateway.call(self.model, prompt, self._errand(purpose)).message.text
        if not text.strip():
            raise BadReplyError(f"{self.model.spec} gave an empty reply.")
        return self.gateway.redactor.text(one_line(text))

    def _errand(self, purpose: str) -> CallContext:
        return CallContext(purpose=purpose, sources=[Source.of(self.entry)])


def _prompt(instructions: str, text: str, png: str | None = None) -> Prompt:
    return Prompt(system=f"{instructions}\n{DATA_RULE}", messages=[Message(role="user", text=as_data(text), png=png)])
