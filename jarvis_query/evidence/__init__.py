"""Checking cited sentences against the text that they cite."""
