"""Keeping keys out of everything that is shown, logged or stored."""

import re
import time
import traceback

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.settings.loading import HIDDEN, environment_secrets, known_secrets

# Servers that need no key get stand-ins such as `none`, and hiding those would blank ordinary words.
_SHORTEST_SECRET = 8
# Providers quote a rejected key cut short or starred out.
_LIKE_A_KEY = re.compile(r"\bsk-[\w*.…-]{8,}|(?<=Bearer )[\w*.…-]{8,}")
_LOG_BYTES = 2**20
SEE_THE_LOG = "errors.log in the library's folder has the details."


class Redactor:
    def __init__(self, home: Home, secrets: list[str] | None = None) -> None:
        self._log = home.root / "errors.log"
        if secrets is None:
            secrets = known_secrets(home)
        long_enough = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        # The longest go first, since one secret may contain another.
        self._secrets = sorted(long_enough, key=len, reverse=True)

    @classmethod
    def for_errors(cls, home: Home) -> "Redactor":
        """A redactor for reporting a failure, whose cause may be that config.toml cannot be read."""
        try:
            return cls(home)
        except (JarvisError, OSError):
            return cls(home, environment_secrets())

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return text

    def without_unfinished(self, text: str) -> str:
        """The text without an ending that begins a secret, since a stream's next piece may complete it."""
        for secret in self._secrets:
            for length in range(len(secret), 0, -1):
                if text.endswith(secret[:length]):
                    return text[:-length]
        return text

    def error(self, text: str) -> str:
        """An error's text without the known secrets, and without anything else that looks like a key."""
        return _LIKE_A_KEY.sub(HIDDEN, self.text(text))

    def holds_secret(self, text: str) -> bool:
        return self.error(text) != text

    def explain(self, what: str, error: Exception) -> str:
        """A message about `error` for the person. A JarvisError is shown as it is, and any other is logged."""
        return self.error(str(error)) if isinstance(error, JarvisError) else self.log(what, error)

    def log(self, what: str, error: BaseException) -> str:
        """Write the traceback to the log, and return a sentence that says so."""
        trace = "".join(traceback.format_exception(error))
        try:
            self._append(self.error(f"{time.strftime('%F %T')} {what}\n{trace}\n"))
        except OSError as refusal:
            return f"{what} failed, and the library's folder cannot be written to: {refusal.strerror}."
        return f"{what} failed. {SEE_THE_LOG}"

    def _append(self, entry: str) -> None:
        if self._log.exists() and self._log.stat().st_size > _LOG_BYTES:
            self._log.replace(self._log.with_suffix(".log.1"))
        with self._log.open("a", encoding="utf-8", errors="replace") as log:
            log.write(entry)
