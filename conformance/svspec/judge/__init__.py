"""Verdicts: on clauses, on error rates and on the claims of the papers."""

#: The seeds of a baseline that has to be measured on the spot, unless the user says otherwise.
REFERENCE_SEEDS = 8
