"""Verdicts: on clauses, on error rates and on the claims of the papers."""
