"""Starter candidates for ``svspec init``: templates, and each language's protocol loop."""
