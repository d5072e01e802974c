"""A systemd user unit."""

import os
from contextlib import suppress
from pathlib import Path

from jarvis_cli.service.manager import COMMAND, NICENESS, RESTART_SECONDS, STOP_SECONDS, ServiceManager, call
from jarvis_core.errors import JarvisError

# `KillMode=mixed` signals the watcher alone, which then stops its runs so that they keep their work.
_UNIT = """\
[Unit]
Description=Jarvis: keep the research library current

[Service]
ExecStart={command}
{environment}
Restart=on-failure
RestartSec={restart}
KillMode=mixed
TimeoutStopSec={stop}
Nice={niceness}

[Install]
WantedBy=default.target
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n", "\r": "\\r"})


class Systemd(ServiceManager):
    title = "systemd user unit"

    @property
    def file(self) -> Path:
        config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        return Path(config, "systemd", "user", f"{self.name}.service")

    @property
    def log(self) -> str:
        return f"journalctl --user -u {self.name}"

    def definition(self, environment: dict[str, str]) -> bytes:
        lines = [f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()]
        unit = _UNIT.format(
            command=" ".join(map(_quoted, COMMAND)),
            environment="\n".join(lines),
            restart=RESTART_SECONDS,
            stop=STOP_SECONDS,
            niceness=NICENESS,
        )
        return os.fsencode(unit)

    def start(self) -> None:
        _systemctl("daemon-reload")
        _systemctl("enable", self.file.name)
        _systemctl("restart", self.file.name)

    def stop(self) -> None:
        try:
            _systemctl("disable", "--now", self.file.name)
        except JarvisError:
            # Where systemd never started it, there is only the file to remove.
            if self.is_running():
                raise

    def is_running(self) -> bool:
        with suppress(JarvisError):
            return _systemctl("is-active", self.file.name).strip() == "active"
        return False


def _systemctl(*arguments: str) -> str:
    return call("systemctl", "--user", *arguments)


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'
