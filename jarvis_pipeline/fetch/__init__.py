"""The `documents` stage: from folders, reference managers and requests to one entry per work."""
