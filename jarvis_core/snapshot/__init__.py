"""The published, immutable form of the library: the only thing that readers open."""
