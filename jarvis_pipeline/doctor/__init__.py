"""Finding faults, and mending those that can be mended."""
