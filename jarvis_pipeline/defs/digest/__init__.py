"""From the feeds to the weekly digest."""
