"""The records that both sides know: documents, requests and digests, and how they are identified."""
