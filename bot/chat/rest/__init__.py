"""Calls to Discord, and what to do when it refuses one."""
