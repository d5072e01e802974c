"""The `index` stage: from batches to a published snapshot."""
