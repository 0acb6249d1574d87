"""The ``svspec`` command line."""
