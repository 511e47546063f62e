"""The engine: boards, the search, reviews and puzzles.

It knows nothing of members or Discord, and does no I/O. Callers pass in how long to think and the
source of random numbers.
"""


def N_(text: str) -> str:
    """Mark English text for translation where the reader's language is not yet known.

    It returns `text` unchanged. Babel finds the call and adds the text to the catalogues.
    """
    return text
