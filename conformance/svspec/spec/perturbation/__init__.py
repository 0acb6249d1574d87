"""Profile ``perturbation``: noise added to quantized vectors (DSR paper, eqs. 5-8)."""
