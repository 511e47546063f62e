"""Benchmarks and the soak. Run them from the project's folder: `python -m bench.speed`."""
