"""Keeps boards, clocks and posts in agreement with the database."""
