"""The Markdown of a PDF page: its words from the spans, and its structure from the layout model or from rules."""
