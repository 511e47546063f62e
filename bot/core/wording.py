"""Marks English text for translation where the reader's language is not yet known."""


def N_(text: str) -> str:
    """Return `text` unchanged. Babel finds the call and adds the text to the catalogues."""
    return text
