"""Writing the library's records for a reference manager."""
