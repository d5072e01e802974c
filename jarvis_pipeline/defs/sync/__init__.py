"""The jobs that keep the library current, and what starts them."""
