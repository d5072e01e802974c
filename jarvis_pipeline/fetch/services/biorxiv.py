"""One paper from bioRxiv or medRxiv."""

import json
from typing import Any

from jarvis_core.errors import JarvisError
from jarvis_core.names import given_family
from jarvis_core.settings.model import Services
from jarvis_pipeline.bench import Bench
from jarvis_pipeline.fetch.services.http import Paper, call_service, download
from jarvis_pipeline.fetch.services.markup import unmarked
from jarvis_pipeline.records import Metadata, Reference

PREFIXES = ("10.1101/", "10.64898/")


def biorxiv_paper(bench: Bench, doi: str) -> Paper | None:
    """The latest version. The two servers share their DOI prefixes, so both may have to be asked."""
    api = bench.settings.services.biorxiv_url.rstrip("/")
    for server in ("biorxiv", "medrxiv"):
        reply = call_service(bench.home, "biorxiv", f"{api}/details/{server}/{doi}/na/json", pause=0.2)
        try:
            if rows := json.loads(reply.body).get("collection"):
                host = f"https://www.{server}.org" if api == Services().biorxiv_url else api
                return _paper(max(rows, key=lambda row: int(row["version"])), doi, host)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise JarvisError(f"the reply of {server} could not be read. Try again later.") from error
    return None


def _paper(row: dict[str, Any], doi: str, host: str) -> Paper:
    metadata = Metadata(
        origin="biorxiv",
        title=unmarked(row["title"]),
        authors=[given_family(name) for name in row["authors"].split(";") if name.strip()],
        year=int(row["date"][:4]),
        abstract=unmarked(row["abstract"]),
        doi=doi,
    )
    reference = Reference(key=doi.lower(), source=f"https://doi.org/{doi}", metadata=metadata)
    return Paper(reference, lambda: download(f"{host}/content/{doi}v{int(row['version'])}.full.pdf"))
