"""What a running command needs: start-up, output, workers, background jobs and loopback servers."""
