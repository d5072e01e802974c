"""Changing the settings and the sources on screen."""
