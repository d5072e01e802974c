"""The Dagster definitions: a folder for each subject, with files named for what they define."""
