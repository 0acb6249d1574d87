"""Faults that profile ``g729`` must catch."""
