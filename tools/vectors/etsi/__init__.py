"""The sources of the vectors of profile ``etsi``."""
