"""The reports of ``svspec reproduce``: text, tables, figures and trial scores."""
