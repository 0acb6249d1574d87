"""Deliberately wrong candidates, which show what the suite detects and name likely bugs."""
