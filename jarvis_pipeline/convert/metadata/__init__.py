"""A paper's title, authors, year, abstract and identifiers, from its first pages alone."""
