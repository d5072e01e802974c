"""What Jarvis is measured against."""
