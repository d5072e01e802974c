"""Reading what a reference manager knows."""
