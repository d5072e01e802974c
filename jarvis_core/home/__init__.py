"""The library's own folder: its layout, files, locks, formats and migrations."""
