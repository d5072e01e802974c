"""What the pipeline keeps on disk between stages and between runs."""
