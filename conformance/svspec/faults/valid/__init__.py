"""Implementations that differ from the reference and are right, so that each must pass."""

from svspec.faults.valid import float32, formulations, generators, reordered

VALID_VARIANTS = (
    *float32.VARIANTS,
    *reordered.VARIANTS,
    *formulations.VARIANTS,
    *generators.VARIANTS,
)
