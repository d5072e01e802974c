"""Ranking preprints for one reader: a local taste model, then a language model on the shortlist."""
