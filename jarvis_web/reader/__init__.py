"""What the reader needs to know about a document: its file, and where its citations are printed."""
