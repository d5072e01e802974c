"""Puts questions about the papers to a model: `python -m benchmarks.answers SPEC`. A cloud model costs money."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import Table, shared, sync
from benchmarks.ingestion import HOME
from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_query import Library
from jarvis_query.chat.answer_loop import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation


@dataclass(frozen=True)
class Question:
    text: str
    tool: str = "search"
    """The tool that suits the question."""
    paper: str | None = None
    """The file name, without its extension, of the paper that answers it."""


# The questions are model-written.
ANSWERABLE = [
    Question("How does garlic mustard harm native tree seedlings?", paper="plosbio-0040140"),
    Question("Where and when did a camera trap record a gray wolf entering Nevada?", paper="wiley-ece3-71422"),
    Question("Are stressful life events associated with dementia?", paper="intpsychogeriatrics-2014"),
    Question("What did blocking noradrenaline do to exploration?", paper="elife-59907"),
    Question("Do REST design rules make web APIs easier to understand?", paper="springer-emse-rest-rules"),
    Question("What does page 2 of the VESPA paper say?", tool="read_document", paper="peerj-2017"),
    Question("How many papers are in my library?", tool="statistics"),
    Question("List my papers from 2014.", tool="list_documents"),
]
UNANSWERABLE = [
    Question("Who won the 1998 football World Cup?"),
    Question("What do my papers say about the origin of the Etruscans?"),
]
_ABSTAINS = re.compile(
    r"(not|n't|no|nothing|none)\b.{0,60}\b(library|passages?|papers?|documents?|find|found)|library.{0,40}\b(not|no|nothing|n't)\b",
    re.I,
)


def main(spec: str | None = None) -> None:
    sync(HOME, shared("corpus", "papers"))
    assistant = Assistant(Library(Home(HOME)))
    counts: Counter[str] = Counter()
    tools: Counter[str] = Counter()
    for question in ANSWERABLE + UNANSWERABLE:
        try:
            turn = assistant.answer(Conversation(model=spec), question.text, Watcher())
        except JarvisError as error:
            print(f"{question.text} {error}", file=sys.stderr)
            counts["failed"] += 1
            continue
        called = [call.name for message in turn.messages for call in message.calls]
        tools.update(called)
        counts["cited"] += len(turn.citations)
        counts["dropped"] += len(turn.dropped)
        counts["verified"] += sum(citation.verified for citation in turn.citations)
        if question.tool in called:
            counts["right tool"] += 1
        if any(Path(citation.source).stem == question.paper for citation in turn.citations):
            counts["right paper"] += 1
        if not turn.citations and _ABSTAINS.search(turn.answer):
            counts["abstained rightly" if question in UNANSWERABLE else "abstained wrongly"] += 1
    asked = len(ANSWERABLE) + len(UNANSWERABLE)
    with_a_paper = [question for question in ANSWERABLE if question.paper]
    lines = [
        ["Tools chosen", ", ".join(f"{name} {count}" for name, count in tools.most_common()) or "none"],
        ["Used the tool that suits the question", f"{counts['right tool']} of {asked}"],
        ["Cited the right paper", f"{counts['right paper']} of {len(with_a_paper)}"],
        ["Citations verified", f"{counts['verified']} of {counts['cited']}, and {counts['dropped']} dropped"],
        ["Abstained where the library has no answer", f"{counts['abstained rightly']} of {len(UNANSWERABLE)}"],
        ["Abstained where it has one", f"{counts['abstained wrongly']} of {len(ANSWERABLE)}"],
        ["Failed", counts["failed"]],
    ]
    print(Table([["", spec or "The configured model"], *lines]))


if __name__ == "__main__":
    main(*sys.argv[1:])
