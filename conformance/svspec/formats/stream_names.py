"""What the two coders and their stream files are called. Every command imports this."""

NAMES = {"g729": "G.729", "g7231": "G.723.1"}
STREAM_SUFFIXES = {
    "g729": (".g729", ".bit"),
    "g7231": (".g723", ".g7231", ".g723_1", ".tco", ".rco"),
}
