"""`python -m jarvis_cli`, for a caller that cannot count on the PATH."""

from jarvis_cli.entry import main

if __name__ == "__main__":
    main()
