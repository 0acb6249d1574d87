"""Measure how many automatic mutants of the reference ``svspec check`` catches."""
