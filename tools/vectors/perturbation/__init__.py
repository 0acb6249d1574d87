"""The sources of the vectors of profile ``perturbation``."""
