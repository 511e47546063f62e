"""Keeps boards and clocks in agreement with the database."""
