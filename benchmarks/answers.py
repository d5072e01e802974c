"""Puts questions about the papers to a model: `python -m benchmarks.answers SPEC`. A cloud model costs money."""

import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.common import Table, shared, sync
from benchmarks.ingestion import HOME
from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_query.chat.answering import Watcher
from jarvis_query.chat.assistant import Assistant
from jarvis_query.chat.conversation import Conversation
from jarvis_query.searcher import Searcher

# Model-written. Each has the tool that suits it, and the paper that answers it.
ANSWERABLE = [
    ("How does garlic mustard harm native tree seedlings?", "search", "plosbio-0040140"),
    ("Where and when did a camera trap record a gray wolf entering Nevada?", "search", "wiley-ece3-71422"),
    ("Are stressful life events associated with dementia?", "search", "intpsychogeriatrics-2014"),
    ("What did blocking noradrenaline do to exploration?", "search", "elife-59907"),
    ("Do REST design rules make web APIs easier to understand?", "search", "springer-emse-rest-rules"),
    ("What does page 2 of the VESPA paper say?", "read_document", "peerj-2017"),
    ("How many papers are in my library?", "statistics", None),
    ("List my papers from 2014.", "list_documents", None),
]
UNANSWERABLE = ["Who won the 1998 football World Cup?", "What do my papers say about the origin of the Etruscans?"]
_ABSTAINS = re.compile(
    r"(not|n't|no|nothing|none)\b.{0,60}\b(library|passages?|papers?|documents?|find|found)|library.{0,40}\b(not|no|nothing|n't)\b",
    re.I,
)


def main(spec=None):
    sync(HOME, shared("corpus", "papers"))
    assistant, counts, tools = Assistant(Searcher(Home(HOME))), Counter(), Counter()
    for question, tool, paper in (*ANSWERABLE, *((one, "search", "") for one in UNANSWERABLE)):
        try:
            turn = assistant.answer(Conversation(model=spec), question, Watcher())
        except JarvisError as error:
            print(f"{question} {error}", file=sys.stderr)
            counts["failed"] += 1
            continue
        called = [call.name for message in turn.messages for call in message.calls]
        tools.update(called)
        counts.update(tool=tool in called, cited=len(turn.citations), dropped=len(turn.dropped))
        counts.update(verified=sum(one.verified for one in turn.citations))
        counts.update(paper=paper in [Path(one.source).stem for one in turn.citations])
        counts["rightly" if paper == "" else "wrongly"] += not turn.citations and bool(_ABSTAINS.search(turn.answer))
    asked = len(ANSWERABLE) + len(UNANSWERABLE)
    lines = [
        ["Tools chosen", ", ".join(f"{name} {count}" for name, count in tools.most_common()) or "none"],
        ["Used the tool that suits the question", f"{counts['tool']} of {asked}"],
        ["Cited the right paper", f"{counts['paper']} of {sum(bool(paper) for *_, paper in ANSWERABLE)}"],
        ["Citations verified", f"{counts['verified']} of {counts['cited']}, and {counts['dropped']} dropped"],
        ["Abstained where the library has no answer", f"{counts['rightly']} of {len(UNANSWERABLE)}"],
        ["Abstained where it has one", f"{counts['wrongly']} of {len(ANSWERABLE)}"],
        ["Failed", counts["failed"]],
    ]
    print(Table([["", spec or "The configured model"], *lines]))


if __name__ == "__main__":
    main(*sys.argv[1:])
