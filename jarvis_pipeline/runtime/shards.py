"""`backfill --shards`."""

import time
from collections.abc import Callable

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.process.loopback import up_url
from jarvis_pipeline.context import SHARDS
from jarvis_pipeline.runtime.graphql import ask

_PARTITION_SETS = """
{ repositoriesOrError { ... on RepositoryConnection {
    nodes { name location { name } partitionSets { name pipelineName } }
} } }
"""
_LAUNCH = """
mutation ($location: String!, $repository: String!, $partitions: String!) {
    launchPartitionBackfill(backfillParams: {allPartitions: true, selector: {
        partitionSetName: $partitions,
        repositorySelector: {repositoryName: $repository, repositoryLocationName: $location}
    }}) { ... on LaunchBackfillSuccess { backfillId } ... on Error { message } }
}
"""
_PROGRESS = """
query ($id: String!) {
    partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status runs { status } } }
}
"""


def run_shards(home: Home, tell: Callable[[str], None]) -> None:
    """Launch every partition of `backfill_shards` through the running `up`, and wait for them."""
    url = up_url(home)
    if not url:
        raise JarvisError("`--shards` needs `jarvis up` running on this machine. Start it first.")
    launched = ask(url, _LAUNCH, **_partition_set(url))["launchPartitionBackfill"]
    if "backfillId" not in launched:
        raise JarvisError(f"Dagster did not start the backfill: {launched.get('message', launched)}")
    done = -1
    while True:
        backfill = ask(url, _PROGRESS, id=launched["backfillId"])["partitionBackfillOrError"]
        succeeded = sum(run["status"] == "SUCCESS" for run in backfill["runs"])
        if succeeded != done:
            done = succeeded
            tell(f"{done} of {SHARDS} shards are done.")
        if backfill["status"] not in ("REQUESTED", "CANCELING", "FAILING"):
            break
        time.sleep(2)
    if done < SHARDS:
        tell("Some shards failed; the Dagster UI says why. This machine does what they left.")


def _partition_set(url: str) -> dict[str, str]:
    """The names that Dagster has given to the job's partitions and to what holds them."""
    for repository in ask(url, _PARTITION_SETS)["repositoriesOrError"].get("nodes", []):
        for partitions in repository["partitionSets"]:
            if partitions["pipelineName"] == "backfill_shards":
                location = repository["location"]["name"]
                return {"location": location, "repository": repository["name"], "partitions": partitions["name"]}
    raise JarvisError(f"Dagster has not loaded Jarvis's jobs. Its UI, at {url}, says why.")
