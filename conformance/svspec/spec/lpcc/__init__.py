"""Profile ``lpcc``: LP analysis and cepstra on plain arrays."""
