"""From passages to the snapshot that search reads."""
