"""`check` on ten seeded drafts, each of 20 true sentences from the papers and 20 with a changed number or quotation."""

from benchmarks.common import Table, shared, sync
from benchmarks.ingestion import HOME
from jarvis_core.home.paths import Home
from jarvis_query.evidence.drafts import check_draft
from jarvis_query.searcher import Searcher
from tests.support.miscitations import miscited_draft


def measure():
    sync(HOME, shared("corpus", "papers"))
    searcher, flagged = Searcher(Home(HOME)), {True: [], False: []}
    for seed in range(20, 30):
        draft, changed = miscited_draft(searcher.snapshot().tables.documents(), seed)
        outcomes = list(zip(changed, check_draft(searcher, draft, latex=False), strict=True))
        for kind, counts in flagged.items():
            counts.append(sum(bool(one.flags) for was_changed, one in outcomes if was_changed == kind))
    return Table(
        [
            ["Flagged", "Of 200", "In the worst draft, of 20"],
            ["Changed sentences", sum(flagged[True]), min(flagged[True])],
            ["True sentences", sum(flagged[False]), max(flagged[False])],
        ]
    )
