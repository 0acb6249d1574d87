"""The sources of the vectors of profile ``g729``."""
