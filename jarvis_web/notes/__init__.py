"""Showing a Markdown note as Obsidian does."""
