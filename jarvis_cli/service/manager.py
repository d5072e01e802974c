"""What systemd and launchd have in common."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from jarvis_core.errors import JarvisError
from jarvis_core.home.files import checksum_of, write_bytes
from jarvis_core.home.paths import DEFAULT_HOME, Home, absolute
from jarvis_core.settings.loading import environment_secrets
from jarvis_core.settings.model import ENVIRONMENT
from jarvis_core.text.strings import one_line

COMMAND = (sys.executable, "-P", "-m", "jarvis_cli", "watch")
RESTART_SECONDS = 30
STOP_SECONDS = 70
NICENESS = 10
_CACHE_VARIABLES = ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "SENTENCE_TRANSFORMERS_HOME")


class ServiceManager(ABC):
    """The system's way to run one library's `watch`. Each library has a service of its own."""

    title: str

    def __init__(self, home: Home) -> None:
        self.home = home
        is_default = home.root == absolute(DEFAULT_HOME)
        self.name = "jarvis" if is_default else f"jarvis-{checksum_of(os.fsencode(home.root))[:8]}"

    @property
    @abstractmethod
    def file(self) -> Path: ...

    @property
    @abstractmethod
    def log(self) -> str:
        """Where the output is: a command or a file."""

    @abstractmethod
    def definition(self, environment: dict[str, str]) -> bytes: ...

    @abstractmethod
    def start(self) -> None:
        """Start it from its file, now and at each login, in place of one that is running."""

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def is_running(self) -> bool: ...

    def install(self) -> None:
        write_bytes(self.file, self.definition(service_environment(self.home)))
        try:
            self.start()
        except JarvisError as error:
            raise JarvisError(
                f"{self.file} is written, but was not started. {error} Meanwhile, run `jarvis watch` yourself."
            ) from error

    def remove(self) -> None:
        self.stop()
        self.file.unlink()


def service_environment(home: Home) -> dict[str, str]:
    """A service has none of the shell's variables, and without these it would read other folders than a `sync` does."""
    withheld = secret_variables()
    names = [name for name in (*ENVIRONMENT.values(), *_CACHE_VARIABLES) if name not in withheld]
    values = {name: os.environ[name] for name in names if os.environ.get(name)}
    folders = [ENVIRONMENT["chat.vault_path"], ENVIRONMENT["sync.pdf_watch_dir"], *_CACHE_VARIABLES]
    values |= {name: str(absolute(values[name])) for name in folders if name in values}
    return {"JARVIS_HOME": str(home.root), **values}


def secret_variables() -> list[str]:
    """The variables that hold a key or a password. They are never written to a service's file."""
    secrets = environment_secrets()
    return [name for name in ENVIRONMENT.values() if any(secret in os.environ.get(name, "") for secret in secrets)]


def call(*command: str) -> str:
    """Run one of the system's programs, and return what it prints."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        raise JarvisError(f"This system has no `{command[0]}`.") from None
    if done.returncode:
        raise JarvisError(f"`{' '.join(command)}` said: {one_line(done.stderr or done.stdout).rstrip('.')}.")
    return done.stdout
