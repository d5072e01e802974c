"""What has happened to the library's papers since they were added."""
