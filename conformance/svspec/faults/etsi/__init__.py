"""Faults that profile ``etsi`` must catch."""
