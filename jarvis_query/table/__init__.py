"""The evidence table: several questions asked of many papers."""
