"""Which words go before a query and before a passage when they are embedded."""

import re
from dataclasses import replace

from jarvis_core.encoders.cache import Encoder
from jarvis_core.settings.model import NO_PROMPT, Rag

# These models were trained with prompts that their files do not name. The `-instruct` ones take others.
_E5 = re.compile(r"(^|/)(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?/?$", re.I)


def with_prompts(encoder: Encoder, rag: Rag) -> Encoder:
    """`encoder` with the prompts that apply now: the settings', else the model's own, else those known for it."""
    query = encoder.query_prompt
    document = encoder.document_prompt
    if _E5.search(encoder.model) and not (query or document):
        query = "query: "
        document = "passage: "
    query = _setting_or_default(rag.query_prompt, query)
    document = _setting_or_default(rag.document_prompt, document)
    return replace(
        encoder,
        query_override=None if query == encoder.query_prompt else query,
        document_override=None if document == encoder.document_prompt else document,
    )


def _setting_or_default(setting: str, default: str) -> str:
    if setting == NO_PROMPT:
        return ""
    return setting or default
