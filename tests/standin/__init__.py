"""A small, strict stand-in for Discord on loopback. The tests and the benchmarks share it."""
