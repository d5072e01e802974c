"""arXiv, bioRxiv, Crossref and plain downloads."""
