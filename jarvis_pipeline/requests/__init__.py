"""Applying the requests by which anything but a sync changes the library."""
