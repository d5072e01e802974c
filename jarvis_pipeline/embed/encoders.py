"""The `encoders` stage: have the configured models downloaded and exported."""

import os
import shutil
from dataclasses import dataclass

from filelock import FileLock

from jarvis_core.encoders.cache import Encoder, cache_folder, find_encoder
from jarvis_core.encoders.inference import cores
from jarvis_core.encoders.prompts import with_prompts
from jarvis_core.home.files import UNFINISHED
from jarvis_core.process.workers import Crash, Workers, time_limit
from jarvis_core.settings.model import Rag
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.encoders import EncoderState, save_encoder_state

EXPORT_SECONDS = 3600


@dataclass(frozen=True)
class ExportJob:
    model: str
    reranker: bool


def prepare_encoders(stage: StageContext) -> EncoderState:
    rag = stage.settings.rag
    configured = (ExportJob(rag.embed_model, reranker=False), ExportJob(rag.rerank_model, reranker=True))
    jobs = [job for job in configured if job.model]
    export_missing(stage, jobs)
    failures = {job.model: stage.session.failures[job.model] for job in jobs if job.model in stage.session.failures}
    state = EncoderState(exported_embedder(rag), failures)
    save_encoder_state(stage.home, state)
    return state


def exported_embedder(rag: Rag) -> Encoder | None:
    """The latest export of the configured embedder, with the prompts that apply to it."""
    encoder = find_encoder(rag.embed_model)
    return with_prompts(encoder, rag) if encoder else None


def export_missing(stage: StageContext, wanted: list[ExportJob]) -> None:
    """Export the models that are not in the cache. Each failure is recorded in the session's `failures`."""
    jobs = [job for job in wanted if job.model not in stage.session.failures and not find_encoder(job.model)]
    if not jobs:
        return
    cache_folder().mkdir(parents=True, exist_ok=True)
    stage.session.progress("models", 0, len(jobs))
    # Other libraries share the cache.
    with FileLock(cache_folder() / "lock"):
        for leftover in cache_folder().glob(f"{UNFINISHED}*"):
            shutil.rmtree(leftover, ignore_errors=True)
        workers = Workers(1)
        try:
            for number, job in enumerate(jobs, 1):
                outcome = find_encoder(job.model) or workers.run_one(_export, job)
                if isinstance(outcome, Crash):
                    stage.session.failures[job.model] = _failure_message(job, outcome)
                stage.session.progress("models", 1, len(jobs) - number)
        finally:
            workers.close()


def _export(job: ExportJob) -> Encoder:
    os.environ["OMP_NUM_THREADS"] = str(cores())
    with time_limit(EXPORT_SECONDS):
        from jarvis_pipeline.embed.export import export

        try:
            return export(job.model, reranker=job.reranker)
        except Exception as error:
            # The hub's own errors do not survive the trip between processes.
            raise RuntimeError(str(error).partition("\n")[0][:300]) from None


def _failure_message(job: ExportJob, crash: Crash) -> str:
    key = "rerank_model" if job.reranker else "embed_model"
    consequence = "`--rerank` does nothing" if job.reranker else "no vectors are made"
    return (
        f"The model {job.model} is not available, so {consequence}. Keyword search works. "
        f"Check `rag.{key}` and the network, then run `jarvis sync`. "
        f"({crash.error or crash.reason})"
    )
