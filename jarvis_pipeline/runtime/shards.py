"""`backfill --shards`."""

import time
from collections import Counter
from collections.abc import Callable

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.process.loopback import up_url
from jarvis_pipeline.runtime.graphql import ask
from jarvis_pipeline.shards import SHARDS

_LAUNCH = """
mutation { launchPartitionBackfill(backfillParams: {allPartitions: true, selector: {
    partitionSetName: "backfill_shards_partition_set",
    repositorySelector: {repositoryName: "__repository__", repositoryLocationName: "jarvis"}
}}) { ... on LaunchBackfillSuccess { backfillId } ... on Error { message } } }
"""
_PROGRESS = """
query ($id: String!) {
    partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status runs { status } } }
}
"""


def run_shards(home: Home, tell: Callable[[str], None]) -> None:
    """Launch every partition of `backfill_shards` through the running `up`, and wait for them."""
    if not (url := up_url(home)):
        raise JarvisError("`--shards` needs `jarvis-pipeline up` running on this machine. Start it first.")
    launched = ask(url, _LAUNCH)["launchPartitionBackfill"]
    if "backfillId" not in launched:
        raise JarvisError(f"Dagster did not start the backfill: {launched.get('message', launched)}")
    done = -1
    while True:
        backfill = ask(url, _PROGRESS, id=launched["backfillId"])["partitionBackfillOrError"]
        if (succeeded := Counter(run["status"] for run in backfill["runs"])["SUCCESS"]) != done:
            tell(f"{(done := succeeded)} of {SHARDS} shards are done.")
        if backfill["status"] not in ("REQUESTED", "CANCELING", "FAILING"):
            break
        time.sleep(2)
    if done < SHARDS:
        tell("Some shards failed; the Dagster UI says why. This machine does what they left.")
