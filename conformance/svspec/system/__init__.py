"""A working verification system, made of the reference's parts."""
