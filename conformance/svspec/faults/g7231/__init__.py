"""Faults that profile ``g7231`` must catch."""
