"""The rules. Nothing here does I/O: time and chance arrive as arguments."""
