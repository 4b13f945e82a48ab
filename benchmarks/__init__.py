"""Measurements of accuracy and speed. `docs/benchmarks.md` has the methods and the results."""
