"""Benchmarks and the soak test. Run them from the project's folder: `python -m bench.speed`."""
