"""Implementations under test, behind one interface: Python objects and child processes."""
