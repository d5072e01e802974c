"""Running Dagster's webserver and daemon."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.locks import try_lock
from jarvis_core.home.paths import Home
from jarvis_core.process.interrupts import stop_with_parent
from jarvis_core.process.loopback import HOST, listen, record_up, up_url
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_pipeline.runtime.graphql import ask
from jarvis_pipeline.runtime.history import fail_dead_runs, open_instance

_LOG_BYTES = 5 * 2**20
_STOP_SECONDS = 30


def serve(home: Home, port: int, tell: Callable[[str], None]) -> None:
    """Until interrupted."""
    with try_lock(home, "up") as taken:
        if not taken:
            raise JarvisError(f"`jarvis up` is already running, at {up_url(home)}.")
        listen(port).close()
        with open_instance(home) as instance:
            fail_dead_runs(home, instance)
        record_up(home, port)
        _supervise(home, port, tell)


def _supervise(home: Home, port: int, tell: Callable[[str], None]) -> None:
    log = _log(home)
    workspace = Path(__file__).with_name("workspace.yaml")
    command = [sys.executable, "-m", "jarvis_pipeline.runtime.frugal", "dagster", "dev", "-w", str(workspace)]
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with log.open("ab") as output:
        server = subprocess.Popen(
            [*command, "-h", HOST, "-p", str(port), "--log-level", "warning"],
            env=os.environ | {"DAGSTER_HOME": str(home.dagster), "JARVIS_HOME": str(home.root)},
            cwd=home.dagster,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=lambda: stop_with_parent(signal.SIGTERM),
        )
    try:
        _watch(server, home, f"http://{HOST}:{port}", tell)
        raise JarvisError(f"Dagster stopped by itself. {log} says why.")
    except KeyboardInterrupt:
        tell("Stopping.")
    finally:
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            server.terminate()
            server.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)


def _watch(server: "subprocess.Popen[bytes]", home: Home, url: str, tell: Callable[[str], None]) -> None:
    """Dagster reads the assets' code versions and the schedule only as it loads, so new settings need a reload."""
    loaded, is_announced = _settings_or_error(home), False
    while server.poll() is None:
        time.sleep(1)
        with suppress(JarvisError, OSError):
            if not is_announced and ask(url, "{ version }"):
                is_announced = True
                tell(f"Watching your folders. The Dagster UI is at {url}. Ctrl-C stops both.")
            settings = _settings_or_error(home)
            if is_announced and settings != loaded:
                ask(url, "mutation { reloadWorkspace { __typename } }")
                loaded = settings
                if isinstance(settings, str):
                    tell(f"{settings} Nothing is synced until that is corrected.")
            if _log(home).stat().st_size > _LOG_BYTES:
                os.truncate(_log(home), 0)


def _settings_or_error(home: Home) -> Settings | str:
    try:
        return load_settings(home)
    except JarvisError as error:
        return str(error)


def _log(home: Home) -> Path:
    return home.dagster / "up.log"
