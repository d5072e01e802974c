"""The asset that writes literature notes."""
