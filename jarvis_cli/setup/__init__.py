"""`jarvis setup`: from a new installation to a library that can be searched."""
