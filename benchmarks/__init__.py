"""Timings of svspec beside its peers. Run them with ``python -m benchmarks``."""
