"""The options that several commands take."""

from jarvis_core.process.filter_options import with_filters

__all__ = ["with_filters"]
