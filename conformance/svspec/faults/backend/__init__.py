"""Faults that profile ``backend`` must catch."""
