"""Plays many games through every kind of disruption, and judges what their boards showed."""
