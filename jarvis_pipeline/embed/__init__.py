"""The `encoders` and `embeddings` stages."""
