"""Settings: defaults, then `config.toml`, then the environment."""
