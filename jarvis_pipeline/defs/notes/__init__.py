"""Literature notes."""
