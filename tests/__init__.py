"""Tests of svspec."""
