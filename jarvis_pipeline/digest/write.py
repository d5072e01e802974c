"""The `digest` stage: write the files, and ask for the best picks to be added to the library."""

import datetime
import os
import time
from itertools import count
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import checksum_of, read_cached, write_bytes
from jarvis_core.home.locks import lock
from jarvis_core.lists import distinct
from jarvis_core.model.digests import Digest, Digests
from jarvis_core.model.requests import Request, Requests
from jarvis_core.privacy.gate import Gate
from jarvis_core.privacy.sources import Source
from jarvis_core.snapshot.manifest import current_folder
from jarvis_core.snapshot.tables import Tables
from jarvis_pipeline.alerts.for_digest import alerts_since
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.score.candidates import is_edited
from jarvis_pipeline.score.scores import scores_file
from jarvis_pipeline.store.feed_tables import FEED_TABLES

MIN_SCORE_FOR_FULL_TEXT = 9
MIN_SCORE_FOR_SUMMARY = 8
_KEPT_SECONDS = 120 * 24 * 3600


def write_digest(stage: StageContext) -> Digest:
    from jarvis_pipeline.digest.rendering import as_html, as_markdown

    digests = Digests(stage.home)
    with lock(stage.home, "digest"):
        digest = read_cached(scores_file(stage.home), Digest, Digest(name=""))
        if not digest.name:
            raise JarvisError("Nothing has been scored yet. Run `jarvis digest`.")
        digest.at = datetime.datetime.now(datetime.UTC).isoformat()
        digest.alerts = alerts_since(stage, _time_of_previous(digests, digest))
        stored = digests.load(digest.name)
        latest = digests.latest()
        if is_edited(stored):
            return stored
        if latest and latest.name != digest.name and latest.name[:10] == digest.name[:10] and _is_blank(digest):
            # The reader has edited today's digest, and there is nothing to add to it.
            return latest
        digest.written = stored.written
        digest.requested = stored.requested
        named = _mark_private(stage, digest)
        path = _free_path(stage.settings.digest.output_dir or digests.folder, digest)
        files = {path: as_markdown(digest).encode(), path.with_suffix(".html"): as_html(digest).encode()}
        digest.path = str(path)
        # The record comes first, so that after a crash neither the old files nor the new look edited.
        for file, content in files.items():
            recent_checksums = digest.written.get(str(file), [])[-3:]
            digest.written[str(file)] = [*recent_checksums, checksum_of(content)]
        _make_folder(path.parent)
        digests.save(digest, named)
        for file, content in files.items():
            write_bytes(file, content)
        _request_additions(stage, digest)
        digests.save(digest, named)
        _prune(stage)
    return digest


def _time_of_previous(digests: Digests, digest: Digest) -> str | None:
    previous = next((name for name in digests.names() if name != digest.name), None)
    return digests.load(previous).at if previous else None


def _is_blank(digest: Digest) -> bool:
    return not (digest.papers or digest.alerts) and not any(line.failed for line in digest.coverage)


def _mark_private(stage: StageContext, digest: Digest) -> list[Source]:
    """Make the digest private if a document that it names is private or unknown. Returns the named documents."""
    shown = [paper for paper in digest.papers if paper.is_shown]
    closest = [paper.closest.doc_id for paper in shown if paper.closest and paper.closest.doc_id]
    cited = [cited.doc_id for paper in shown for cited in paper.cites]
    ids = distinct([*closest, *cited, *(alert.doc_id for alert in digest.alerts)])
    tables = Tables.current(stage.home) if ids and current_folder(stage.home) else None
    named = tables.documents("list_contains(?, doc_id)", [ids]) if tables else []
    digest.private = len(named) < len(ids) or not all(map(Gate(stage.home, stage.settings).passes, named))
    return [Source.of(document) for document in named]


def _free_path(folder: Path, digest: Digest) -> Path:
    """A path for the digest's note, such that neither it nor its HTML page overwrites another file."""

    def is_free(file: Path) -> bool:
        return str(file) in digest.written or not file.exists()

    suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
    paths = (folder / f"Digest {digest.name}{suffix}.md" for suffix in suffixes)
    return next(path for path in paths if is_free(path) and is_free(path.with_suffix(".html")))


def _make_folder(folder: Path) -> None:
    """Make sure of the folder before the record is saved, since papers that a record lists are not offered again."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise JarvisError(f"The digest cannot be written in {folder}. Correct `digest.output_dir`.")


def _request_additions(stage: StageContext, digest: Digest) -> None:
    """Ask for the digest's note and its best picks to be added to the library."""

    def request_once(key: str, target: str, fields: dict[str, list[str]]) -> None:
        """Revising a digest must not bring back what the reader has removed, so no key is requested twice."""
        if key not in digest.requested:
            Requests(stage.home).submit(Request(action="add", target=target, origin="digest", fields=fields))
            digest.requested.append(key)

    request_once(digest.path, digest.path, {})
    for pick in digest.papers:
        if not (pick.picked and pick.score):
            continue
        summary = [pick.summary or ""]
        if pick.score >= MIN_SCORE_FOR_FULL_TEXT:
            request_once(f"{pick.id} pdf", pick.id, {"summary": summary, "pdf": ["yes"]})
        elif pick.score >= MIN_SCORE_FOR_SUMMARY:
            request_once(pick.id, pick.id, {"summary": summary})


def _prune(stage: StageContext) -> None:
    """Delete the feeds' old papers and their vectors. All have been considered, and are past any overlap."""
    for folder in (*FEED_TABLES, "scores"):
        for path in (stage.home.derived / folder).rglob("*.parquet"):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()
