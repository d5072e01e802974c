"""Writing the weekly digest, and knowing when one is due."""
