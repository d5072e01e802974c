"""A launchd agent."""

import os
import plistlib
import time
from pathlib import Path

from jarvis_cli.service.manager import COMMAND, NICENESS, RESTART_SECONDS, STOP_SECONDS, ServiceManager, call
from jarvis_core.errors import JarvisError


class Launchd(ServiceManager):
    title = "launchd agent"

    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self._label}.plist"

    @property
    def log(self) -> str:
        return str(self.home.root / "watch.log")

    def definition(self, environment: dict[str, str]) -> bytes:
        agent = {
            "Label": self._label,
            "ProgramArguments": COMMAND,
            "EnvironmentVariables": environment,
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": RESTART_SECONDS,
            "ExitTimeOut": STOP_SECONDS,
            "Nice": NICENESS,
            "StandardErrorPath": self.log,
        }
        return plistlib.dumps(agent)

    def start(self) -> None:
        self.stop()
        call("launchctl", "bootstrap", _domain(), str(self.file))

    def stop(self) -> None:
        if not self._description():
            return
        call("launchctl", "bootout", f"{_domain()}/{self._label}")
        # That returns before the agent has gone, and until it has, it cannot be loaded again.
        deadline = time.monotonic() + STOP_SECONDS
        while self._description() and time.monotonic() < deadline:
            time.sleep(0.5)

    def is_running(self) -> bool:
        return "state = running" in self._description()

    @property
    def _label(self) -> str:
        return f"local.{self.name}.watch"

    def _description(self) -> str:
        """What launchd says of the agent, which is nothing unless it is loaded."""
        try:
            return call("launchctl", "print", f"{_domain()}/{self._label}")
        except JarvisError:
            return ""


def _domain() -> str:
    return f"gui/{os.getuid()}"
