"""Reading the structure of each paper: its references, figures and tables."""
