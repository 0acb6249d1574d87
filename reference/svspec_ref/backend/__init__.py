"""The back end that both papers share: models, transformations, scores and error rates."""
