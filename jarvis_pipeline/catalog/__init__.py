"""Which files and references are one document, which id it has, and what is known of it."""
