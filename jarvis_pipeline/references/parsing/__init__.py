"""Parsing one reference string into the record of the work that it cites."""
