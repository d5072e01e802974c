"""The library's own folder: its layout, its stored forms and their migrations."""

from jarvis_core.home.paths import DERIVED_FORMAT, Home, absolute

__all__ = ["DERIVED_FORMAT", "Home", "absolute"]
