"""Faults that profile ``perturbation`` must catch."""
