"""Kill commands with SIGKILL at seeded moments, in every stage, and check that nothing is ever lost."""
