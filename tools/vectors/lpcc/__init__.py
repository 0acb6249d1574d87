"""The sources of the vectors of profile ``lpcc``."""
