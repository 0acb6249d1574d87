"""Corpora, simulated handsets and the procedure of each paper."""
