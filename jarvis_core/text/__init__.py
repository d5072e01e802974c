"""Text: comparing it, splitting it into terms, and reading Markdown notes and names."""
