"""Faults that profile ``lpcc`` must catch."""
