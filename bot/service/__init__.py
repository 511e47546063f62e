"""One function for each thing that a member or the clock can do, and the steps that they share.

Each runs inside one transaction, which its caller begins. They are synchronous, take the time as
an argument, and never wait for Discord or a search.
"""
