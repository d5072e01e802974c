"""A language model's verdict on each shortlisted abstract. It is sent those and the stated interests, and no more."""

import datetime
from dataclasses import dataclass, field
from itertools import chain

from pydantic import BaseModel, ConfigDict

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import read_json, write_json
from jarvis_core.llm.errors import BadReplyError, TooLongError
from jarvis_core.llm.gateway import CallContext, Gateway
from jarvis_core.llm.models import Model, named_model
from jarvis_core.llm.prompts.files import Prompts
from jarvis_core.llm.transcript import DATA_RULE, Message, Prompt, as_data
from jarvis_core.model.identifiers import canonical
from jarvis_core.privacy.sources import Source
from jarvis_core.text.strings import one_line
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.keys import key_of
from jarvis_pipeline.store.records import Preprint

BATCH = 5
_FRUITLESS_CALLS = 8
_KEPT = datetime.timedelta(days=120)


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    score: float
    track: str
    summary: str
    why: str
    weak: bool


class Verdicts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    papers: list[Verdict]


@dataclass(frozen=True)
class Judged:
    day: datetime.date
    verdict: Verdict | None
    """None if the model gave no valid one. It is asked again on another day."""


@dataclass
class Judgement:
    model: str | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    calls: int = 0
    problem: str | None = None


def judge(stage: StageContext, shortlist: list[Preprint], day: datetime.date) -> Judgement:
    spec = stage.settings.digest.judge_model
    try:
        model = None if spec.lower() == "none" else named_model(stage.settings, spec)
    except JarvisError as error:
        return Judgement("", problem=str(error))
    # Chat falls back on any model that Ollama has. An unattended job does so only if asked to.
    if not model or (model.spec == "ollama" and not spec):
        return Judgement()
    judging = _Judging(stage, model.spec, day)
    try:
        judging.work_through([one for one in shortlist if judging.key(one) not in judging.cache])
    except JarvisError as error:
        judging.result.problem = str(error)
    cached = (judging.cache.get(judging.key(one)) for one in shortlist)
    judging.result.verdicts = {one.verdict.id: one.verdict for one in cached if one and one.verdict}
    return judging.result


class _Judging:
    def __init__(self, stage: StageContext, spec: str, day: datetime.date) -> None:
        self._stage, self._spec, self._day, self.result = stage, spec, day, Judgement(spec)
        self._gateway, self._path = Gateway(stage.home, stage.settings), stage.home.user / "digests" / "verdicts.json"
        interests = "".join(f"\n- {interest}" for interest in stage.settings.digest.interests) or " none stated."
        form = "Reply with one entry for every paper, under its id."
        self._system = f"{Prompts(stage.home).read('scoring')}\n\n{form} {DATA_RULE}\n\nTheir interests:{interests}"
        stored = read_json(self._path, dict[str, Judged], {}).items()
        self.cache = {key: one for key, one in stored if one.day == day or (one.verdict and day - one.day < _KEPT)}

    def key(self, preprint: Preprint) -> str:
        return key_of(self._spec, self._system, preprint.id, preprint.text)

    def work_through(self, waiting: list[Preprint]) -> None:
        """In batches, then alone for each paper that its batch left without a valid verdict."""
        if not waiting:
            return
        model, fruitless = self._gateway.model(self._spec), 0
        batches = [waiting[start : start + BATCH] for start in range(0, len(waiting), BATCH)]
        alone = ([one] for one in waiting if self.key(one) not in self.cache)
        for batch in chain(batches, alone):
            if fruitless == _FRUITLESS_CALLS:
                break
            verdicts = self._ask(model, batch)
            fruitless = 0 if verdicts else fruitless + 1
            self._keep({key: Judged(self._day, verdict) for key, verdict in verdicts.items()})
            self._stage.session.progress("verdicts", len(verdicts), sum(self.key(p) not in self.cache for p in waiting))
        self._keep({key: Judged(self._day, None) for key in map(self.key, waiting) if key not in self.cache})

    def _ask(self, model: Model, batch: list[Preprint]) -> dict[str, Verdict]:
        papers = "\n\n".join(f"id: {one.id}\ntitle: {one.title}\nabstract: {one.metadata.abstract}" for one in batch)
        prompt = Prompt(system=self._system, messages=[Message(role="user", text=as_data(papers))])
        call_context = CallContext(
            purpose="digest", sources=[Source(one.id, one.title, one.url, False, "", []) for one in batch]
        )
        self.result.calls += 1
        try:
            given = self._gateway.structured(model, prompt, call_context, Verdicts).papers
        except (BadReplyError, TooLongError):
            return {}
        valid = {canonical(one.id) or one.id: one for one in given if 1 <= one.score <= 10 and one.summary.strip()}
        return {self.key(one): self._cleaned(valid[one.id], one.id) for one in batch if one.id in valid}

    def _cleaned(self, verdict: Verdict, preprint_id: str) -> Verdict:
        texts = {
            name: self._gateway.redactor.text(one_line(getattr(verdict, name))) for name in ("track", "summary", "why")
        }
        return verdict.model_copy(update=texts | {"id": preprint_id})

    def _keep(self, judged: dict[str, Judged]) -> None:
        self.cache |= judged
        write_json(self._path, self.cache)
