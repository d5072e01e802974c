"""What a model adds to a paper, if the user opts in: figure captions, a summary, and missing metadata."""
