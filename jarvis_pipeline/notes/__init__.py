"""Literature notes in the user's own folder."""
