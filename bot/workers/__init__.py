"""Searches, off the event loop."""
