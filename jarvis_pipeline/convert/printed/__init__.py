"""A PDF page as it is printed: lines and spans with their places, sizes and styles."""
