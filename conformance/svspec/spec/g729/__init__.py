"""Profile ``g729``: features from G.729."""
