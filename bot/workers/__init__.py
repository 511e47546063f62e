"""Runs the engine's searches in a thread or in other processes, off the event loop."""
