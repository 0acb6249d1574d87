"""Run the command line as ``python -m svspec``."""

from svspec.cli.main import main

if __name__ == "__main__":
    main()
