"""What has happened to a paper that the library holds."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Alert:
    kind: str
    doc_id: str
    title: str
    at: str
    message: str
