"""Conversations with a model that reads the library."""
