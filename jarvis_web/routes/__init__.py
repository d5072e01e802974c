"""The routes that the page calls."""
