"""Profile ``g7231``: features from G.723.1."""
