"""Finding a paper's figures and tables, with their captions, boxes and cells."""
