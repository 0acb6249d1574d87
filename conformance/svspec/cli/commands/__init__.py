"""One thin module for each command, named for it, with a function ``command``.

Every module here is imported for ``svspec --help``, so each imports heavy libraries inside its
function.
"""
