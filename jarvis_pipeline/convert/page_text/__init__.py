"""The Markdown of one PDF page. Its words come from the page's spans, and its structure from the layout model or rules."""
