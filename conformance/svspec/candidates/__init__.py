"""Implementations under test, behind one interface: Python objects and child processes."""

#: Seconds allowed for one call unless the user says otherwise.
DEFAULT_TIMEOUT = 60.0
