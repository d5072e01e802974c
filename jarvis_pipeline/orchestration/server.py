"""Running Dagster's webserver and daemon, and asking them for things."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
from filelock import Timeout

from jarvis_core.errors import JarvisError
from jarvis_core.files import read_cached, write_json
from jarvis_core.home import Home
from jarvis_core.locks import is_held, lock
from jarvis_core.workers import signal_when_orphaned
from jarvis_pipeline.digest.timing import cron
from jarvis_pipeline.orchestration.history import fail_dead_runs, open_instance
from jarvis_pipeline.orchestration.versions import code_versions, settings_in_force
from jarvis_pipeline.shards import SHARDS

HOST = "127.0.0.1"
_LOG_BYTES = 5 * 2**20
_STOP_SECONDS = 30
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


def serve(home: Home, port: int, tell: Callable[[str], None]) -> None:
    """Until interrupted."""
    try:
        with lock(home, "up").acquire(timeout=1):
            _require_free(port)
            with open_instance(home) as instance:
                fail_dead_runs(home, instance)
            write_json(home.locks / "up.port", port)
            _supervise(home, port, tell)
    except Timeout:
        raise JarvisError(f"`jarvis-pipeline up` is already running, at http://{HOST}:{_port(home)}.") from None


def run_shards(home: Home, tell: Callable[[str], None]) -> None:
    """Launch every partition of `backfill_shards` through the running `up`, and wait for them."""
    if not is_held(home, "up"):
        raise JarvisError("`--shards` needs `jarvis-pipeline up` running on this machine. Start it first.")
    launched = _ask(_port(home), _LAUNCH)["launchPartitionBackfill"]
    if "backfillId" not in launched:
        raise JarvisError(f"Dagster did not start the backfill: {launched.get('message', launched)}")
    done = -1
    while True:
        backfill = _ask(_port(home), _PROGRESS, id=launched["backfillId"])["partitionBackfillOrError"]
        if (succeeded := Counter(run["status"] for run in backfill["runs"])["SUCCESS"]) != done:
            tell(f"{(done := succeeded)} of {SHARDS} shards are done.")
        if backfill["status"] not in ("REQUESTED", "CANCELING", "FAILING"):
            break
        time.sleep(2)
    if done < SHARDS:
        tell("Some shards failed; the Dagster UI says why. This machine does what they left.")


def _supervise(home: Home, port: int, tell: Callable[[str], None]) -> None:
    log = home.dagster / "up.log"
    workspace = Path(__file__).with_name("workspace.yaml")
    command = [sys.executable, "-m", "dagster", "dev", "-w", str(workspace), "-h", HOST, "-p", str(port)]
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with log.open("ab") as output:
        server = subprocess.Popen(
            [*command, "--log-level", "warning"],
            env=os.environ | {"DAGSTER_HOME": str(home.dagster), "JARVIS_HOME": str(home.root)},
            cwd=home.dagster,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=_stop_with_parent,
        )
    try:
        _watch(server, port, log, tell)
        raise JarvisError(f"Dagster stopped by itself. {log} says why.")
    except KeyboardInterrupt:
        tell("Stopping.")
    finally:
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            server.terminate()
            server.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)


def _stop_with_parent() -> None:
    # A shell starts `up &` with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal_when_orphaned(signal.SIGTERM)


def _watch(server: "subprocess.Popen[bytes]", port: int, log: Path, tell: Callable[[str], None]) -> None:
    loaded, announced = _definitions_basis(), False
    while server.poll() is None:
        time.sleep(1)
        with suppress(JarvisError, OSError):
            if not announced and _ask(port, "{ version }"):
                announced = True
                tell(f"Watching your folders. The Dagster UI is at http://{HOST}:{port}. Ctrl-C stops both.")
            if announced and (versions := _definitions_basis()) != loaded:
                _ask(port, "mutation { reloadWorkspace { __typename } }")
                loaded = versions
            if log.stat().st_size > _LOG_BYTES:
                os.truncate(log, 0)


def _definitions_basis() -> object:
    """Dagster reads the assets' code versions and the schedule only when it loads the definitions."""
    settings = settings_in_force()
    return code_versions(), cron(settings), settings.digest.enabled


def _ask(port: int, query: str, **variables: str) -> Any:
    try:
        with requests.Session() as session:
            session.trust_env = False
            reply = session.post(
                f"http://{HOST}:{port}/graphql", json={"query": query, "variables": variables}, timeout=120
            )
            reply.raise_for_status()
            return reply.json()["data"]
    except requests.RequestException as error:
        raise JarvisError(f"Dagster's webserver did not answer at {HOST}:{port}. Is `up` still starting?") from error


def _port(home: Home) -> int:
    return read_cached(home.locks / "up.port", int, 0)


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise JarvisError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from error
