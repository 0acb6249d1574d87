"""Profile ``backend``: models, transformations, scores and error rates."""
