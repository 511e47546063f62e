"""Calls to Discord, and what to do when it rejects one."""
