"""A small, strict stand-in for Discord on loopback. The tests and the benchmarks share it.

Start with `server.Discord`, which is the stand-in itself, and `message.Message`, which is what a
test looks at. `payloads` has the members and places to use with them.
"""
