"""What is read from a paper besides its text."""
