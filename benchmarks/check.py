"""`check` on ten seeded drafts, each of 20 true sentences from the papers and 20 with a changed number or quotation."""

from benchmarks.common import Table, shared, sync
from benchmarks.ingestion import HOME
from jarvis_core.home.paths import Home
from jarvis_core.snapshot.filters import Filters
from jarvis_query import Library
from tests.support.miscitations import miscited_draft


def measure() -> Table:
    sync(HOME, shared("corpus", "papers"))
    library = Library(Home(HOME))
    caught, false_alarms = [], []
    for seed in range(20, 30):
        draft, changed = miscited_draft(library.documents(Filters()), seed)
        sentences = library.check(draft, latex=False)
        flagged = [was_changed for was_changed, sentence in zip(changed, sentences, strict=True) if sentence.flags]
        caught.append(flagged.count(True))
        false_alarms.append(flagged.count(False))
    return Table(
        [
            ["Flagged", "Of 200", "In the worst draft, of 20"],
            ["Changed sentences", sum(caught), min(caught)],
            ["True sentences", sum(false_alarms), max(false_alarms)],
        ]
    )
