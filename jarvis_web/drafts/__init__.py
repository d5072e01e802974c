"""Drafts: folders of text files that a model may create and read, and only the person changes."""
