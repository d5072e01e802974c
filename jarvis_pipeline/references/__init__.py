"""Reading a paper's reference list and its in-text citations, and linking them to the library."""
