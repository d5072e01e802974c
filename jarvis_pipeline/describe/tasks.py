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
from jarvis_pipeline.store.tables.conversions import CONVERSIONS, REVISION, conversion_key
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
    """Asks a model about one paper, and writes the answers into `description`."""

    stage: StageContext
    gateway: Gateway
    model: Model
    entry: CatalogEntry
    description: Description

    def infer_metadata(self) -> None:
        opening = self._paper_text()[:_OPENING_CHARACTERS]
        prompt = _prompt(default_prompt("metadata"), opening)
        byline = self.gateway.structured(self.model, prompt, self._call_context("metadata"), Byline)

        def is_on_page(value: str) -> bool:
            """A model that finds nothing makes something up, so each value must be in the text."""
            return bool(squash(value)) and squash(value) in squash(opening)

        title = one_line(byline.title) if is_on_page(byline.title) else None
        authors = [one_line(author) for author in byline.authors if is_on_page(author)]
        self.description.metadata = Metadata(origin="model", title=title, authors=authors)

    def summarise(self) -> None:
        prompt = _prompt(Prompts(self.stage.home).read("summary"), self._paper_text()[:SUMMARY_CHARACTERS])
        self.description.summary = self._ask(prompt, "summary")

    def caption_figures(self) -> Iterator[None]:
        """Yield after each figure, so that the caller can save what was paid for and mind the time."""
        figures = self.stage.workers.run_one(read_figures, (self.entry.file or "", self.entry.reading_key or ""))
        if isinstance(figures, Changed):
            raise NotYetError
        if isinstance(figures, Crash):
            raise BadReplyError(f"its figures could not be drawn: {figures.reason}.")
        captions = self.description.captions
        for figure in figures:
            if any(caption.page == figure.page and caption.box == figure.box for caption in captions):
                continue
            context = f"{self.entry.title}\n{figure.printed_caption[:1500]}"
            prompt = _prompt(default_prompt("figure"), context, figure.png)
            try:
                text = self._ask(prompt, "figure caption")
            except BadReplyError:
                text = ""
            captions.append(Caption(figure.page, figure.box, text))
            yield
        if missed := sum(not caption.text for caption in captions):
            raise BadReplyError(f"{self.model.spec} gave no caption for {missed} of its figures.")

    def _paper_text(self) -> str:
        reading = self.stage.batches(READINGS).get([self.entry.reading_key]).get(self.entry.reading_key)
        texts = reading.searchable_texts if reading else []
        for revision in (1, REVISION) if reading and reading.scanned else ():
            keys = [conversion_key(key, revision) for key in self.entry.page_keys]
            converted = self.stage.batches(CONVERSIONS).get(keys)
            for index, key in enumerate(keys):
                if key in converted:
                    texts[index] = converted[key].text or texts[index]
        if not any(map(str.strip, texts)):
            raise NotYetError
        return "\n\n".join(texts).strip()

    def _ask(self, prompt: Prompt, purpose: str) -> str:
        text = self.gateway.call(self.model, prompt, self._call_context(purpose)).message.text
        if not text.strip():
            raise BadReplyError(f"{self.model.spec} gave an empty reply.")
        return self.gateway.redactor.text(one_line(text))

    def _call_context(self, purpose: str) -> CallContext:
        return CallContext(purpose=purpose, sources=[Source.of(self.entry)])


def _prompt(instructions: str, text: str, png: str | None = None) -> Prompt:
    return Prompt(system=f"{instructions}\n{DATA_RULE}", messages=[Message(role="user", text=as_data(text), png=png)])
