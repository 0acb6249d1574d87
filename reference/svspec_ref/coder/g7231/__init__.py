"""The G.723.1 decoder as far as the excitation, integer-exact, at both rates."""
