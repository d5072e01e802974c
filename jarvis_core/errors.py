"""Errors whose message is written for the user."""


class JarvisError(Exception):
    """Something could not be done. The message names the thing, the cause and the next step."""


class UsageError(JarvisError, ValueError):
    """An argument makes no sense, whatever the library holds."""


class DamagedError(JarvisError):
    """Something that Jarvis wrote, and can rebuild, is missing or changed."""


class StaleError(JarvisError):
    """A text is no longer the one that the change was made against."""


class UnreadableError(JarvisError):
    """A file holds nothing that we can index. The message completes "Skipped FILE: "."""
