"""The reference as a user's own Python candidate, which the harness runs in a child process."""

from svspec.candidates.reference import reference_implementation

reference = reference_implementation()
