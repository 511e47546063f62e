"""The life of one interaction: its context, the host's checks, the one answer, and errors."""
