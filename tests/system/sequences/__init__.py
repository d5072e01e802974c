"""Random sequences of what people do to their files, with privacy and their choices checked after each step."""
