"""The `jarvis-pipeline` command. Heavy imports wait until a command needs them."""
