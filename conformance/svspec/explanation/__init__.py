"""The specification told to a reader: cross-references, and the text of ``svspec explain``."""
