"""Getting things from outside: folders, reference managers, feeds and downloads."""
