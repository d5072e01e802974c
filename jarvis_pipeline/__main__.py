"""`python -m jarvis_pipeline`, for a caller that cannot count on the PATH."""

from jarvis_pipeline.cli.entry import main

if __name__ == "__main__":
    main()
