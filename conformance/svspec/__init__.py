"""The harness that judges an implementation against the specification."""

__version__ = "0.1.0"
