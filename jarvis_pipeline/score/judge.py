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
from jarvis_pipeline.store.records import FeedPaper

BATCH_SIZE = 5
_MAX_FAILED_CALLS_IN_A_ROW = 8
_CACHE_LIFETIME = datetime.timedelta(days=120)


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
class CachedVerdict:
    day: datetime.date
    verdict: Verdict | None
    """None if the model gave no valid one. It is asked again on another day."""

    def is_valid_on(self, day: datetime.date) -> bool:
        return self.day == day or (self.verdict is not None and day - self.day < _CACHE_LIFETIME)


@dataclass
class Judgement:
    model: str | None = None
    """The judge's spec. It is None if no judge is configured, and empty if the configured one is not valid."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    calls: int = 0
    problem: str | None = None


def judge(stage: StageContext, shortlist: list[FeedPaper], day: datetime.date) -> Judgement:
    spec = stage.settings.digest.judge_model
    try:
        model = None if spec.lower() == "none" else named_model(stage.settings, spec)
    except JarvisError as error:
        return Judgement("", problem=str(error))
    # Chat falls back on any model that Ollama has. An unattended job does so only if asked to.
    if not model or (model.spec == "ollama" and not spec):
        return Judgement()
    model_judge = _Judge(stage, model.spec, day)
    try:
        model_judge.judge_all([paper for paper in shortlist if not model_judge.is_cached(paper)])
    except JarvisError as error:
        model_judge.result.problem = str(error)
    for paper in shortlist:
        cached = model_judge.cache.get(model_judge.key(paper))
        if cached and cached.verdict:
            model_judge.result.verdicts[cached.verdict.id] = cached.verdict
    return model_judge.result


class _Judge:
    def __init__(self, stage: StageContext, spec: str, day: datetime.date) -> None:
        self._stage = stage
        self._spec = spec
        self._day = day
        self._gateway = Gateway(stage.home, stage.settings)
        self._path = stage.home.user / "digests" / "verdicts.json"
        self.result = Judgement(spec)
        interests = "".join(f"\n- {interest}" for interest in stage.settings.digest.interests) or " none stated."
        form = "Reply with one entry for every paper, under its id."
        self._system = f"{Prompts(stage.home).read('scoring')}\n\n{form} {DATA_RULE}\n\nTheir interests:{interests}"
        stored = read_json(self._path, dict[str, CachedVerdict], {})
        self.cache = {key: cached for key, cached in stored.items() if cached.is_valid_on(day)}

    def key(self, paper: FeedPaper) -> str:
        return key_of(self._spec, self._system, paper.id, paper.text)

    def is_cached(self, paper: FeedPaper) -> bool:
        return self.key(paper) in self.cache

    def judge_all(self, papers: list[FeedPaper]) -> None:
        """Ask in batches, and then alone for each paper that its batch left without a valid verdict."""
        if not papers:
            return
        model = self._gateway.model(self._spec)
        failed_in_a_row = 0
        batches = [papers[start : start + BATCH_SIZE] for start in range(0, len(papers), BATCH_SIZE)]
        # This is lazy, so that it sees the cache as the batches have left it.
        retries = ([paper] for paper in papers if not self.is_cached(paper))
        for batch in chain(batches, retries):
            if failed_in_a_row == _MAX_FAILED_CALLS_IN_A_ROW:
                break
            verdicts = self._ask(model, batch)
            failed_in_a_row = 0 if verdicts else failed_in_a_row + 1
            self._save({key: CachedVerdict(self._day, verdict) for key, verdict in verdicts.items()})
            left = sum(not self.is_cached(paper) for paper in papers)
            self._stage.session.progress("verdicts", len(verdicts), left)
        unjudged = [paper for paper in papers if not self.is_cached(paper)]
        self._save({self.key(paper): CachedVerdict(self._day, None) for paper in unjudged})

    def _ask(self, model: Model, batch: list[FeedPaper]) -> dict[str, Verdict]:
        """Make one call, and return its valid verdicts by their keys in the cache."""
        text = "\n\n".join(
            f"id: {paper.id}\ntitle: {paper.title}\nabstract: {paper.metadata.abstract}" for paper in batch
        )
        prompt = Prompt(system=self._system, messages=[Message(role="user", text=as_data(text))])
        sources = [
            Source(paper.id, paper.title, paper.url, private=False, content_hash="", read_from=[]) for paper in batch
        ]
        self.result.calls += 1
        try:
            reply = self._gateway.structured(model, prompt, CallContext(purpose="digest", sources=sources), Verdicts)
        except (BadReplyError, TooLongError):
            return {}
        valid = {}
        for verdict in reply.papers:
            if 1 <= verdict.score <= 10 and verdict.summary.strip():
                valid[canonical(verdict.id) or verdict.id] = verdict
        return {self.key(paper): self._cleaned(valid[paper.id], paper.id) for paper in batch if paper.id in valid}

    def _cleaned(self, verdict: Verdict, preprint_id: str) -> Verdict:
        texts = {
            name: self._gateway.redactor.text(one_line(getattr(verdict, name))) for name in ("track", "summary", "why")
        }
        return verdict.model_copy(update=texts | {"id": preprint_id})

    def _save(self, judged: dict[str, CachedVerdict]) -> None:
        self.cache |= judged
        write_json(self._path, self.cache)
