"""The G.729 decoder as far as the excitation, integer-exact, with Annexes A and B."""
