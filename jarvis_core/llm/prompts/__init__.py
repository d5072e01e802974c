"""The shipped prompts, and the user's own versions of them."""
