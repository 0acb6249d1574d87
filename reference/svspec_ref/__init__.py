"""The reference implementation: arrays in, arrays out, to be read beside the two papers.

The *DSR paper* uses ETSI features with stochastic feature transformation (eqs. 1-9). The *coder
paper* takes its features from G.729 and G.723.1 parameters (eqs. 1-4). A function raises
``ValueError`` for input that has no right answer.
"""
