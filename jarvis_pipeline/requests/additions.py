"""Recording what was added."""

from dataclasses import replace

from jarvis_core.model.identifiers import arxiv_version
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.store.choices import Addition, changing_choices


def record_addition(stage: StageContext, key: str, addition: Addition) -> Addition:
    """Store the addition, and return what is then stored. An abstract never replaces a PDF, nor an older version."""
    with changing_choices(stage.home) as choices:
        old = choices.additions.get(key, addition)
        choices.additions[key] = replace(
            old if _completeness(old) > _completeness(addition) else addition,
            at=addition.at,
            figures=old.figures or addition.figures,
            automatic=old.automatic and addition.automatic,
            summary=addition.summary or old.summary,
            private_at=max(addition.private_at, old.private_at),
        )
        return choices.additions[key]


def _completeness(addition: Addition) -> tuple[bool, int]:
    """A sort key: first whether it has a file, then its version on arXiv."""
    arxiv_id = addition.reference.metadata.arxiv_id if addition.reference else None
    return addition.file is not None, arxiv_version(arxiv_id)
