"""One function for each thing that a member or the clock can do. Each is one transaction.

They are synchronous, take the time as an argument, and never wait for Discord or a search.
"""
