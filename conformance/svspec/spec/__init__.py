"""The specification: operations, clauses and properties, in one package for each profile."""
