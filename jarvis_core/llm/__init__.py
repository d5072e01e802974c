"""The one way to a language model, with the privacy gate in it."""
