"""The sources of the golden vectors. Each module yields its cases from ``cases()``."""
