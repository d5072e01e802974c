"""Recording what was added."""

from dataclasses import replace

from jarvis_core.lists import distinct
from jarvis_core.model.identifiers import arxiv_version
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.choices import Addition, changing_choices


def record_addition(stage: StageContext, key: str, addition: Addition) -> Addition:
    """Store the addition, and return what is then stored. An abstract never replaces a PDF, nor an older version."""
    with changing_choices(stage.home) as choices:
        old = choices.additions.get(key, addition)
        choices.additions[key] = replace(
            _with_news(old, addition) if _completeness(old) > _completeness(addition) else addition,
            at=addition.at,
            figures=old.figures or addition.figures,
            automatic=old.automatic and addition.automatic,
            summary=addition.summary or old.summary,
            private_at=max(addition.private_at, old.private_at),
        )
        return choices.additions[key]


def _with_news(old: Addition, new: Addition) -> Addition:
    """The addition that is kept, with what the service now says has become of its paper."""
    if not (old.reference and new.reference):
        return old
    kept, latest = old.reference.metadata, new.reference.metadata
    metadata = replace(
        kept,
        retracted=kept.retracted or latest.retracted,
        updates=distinct([*kept.updates, *latest.updates]),
        published_doi=latest.published_doi or kept.published_doi,
    )
    return replace(old, reference=replace(old.reference, metadata=metadata))


def _completeness(addition: Addition) -> tuple[bool, int]:
    """A sort key: first whether it has a file, then its version on arXiv."""
    arxiv_id = addition.reference.metadata.arxiv_id if addition.reference else None
    return addition.file is not None, arxiv_version(arxiv_id)
