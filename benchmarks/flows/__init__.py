"""Benchmarks of `skillscan flows`."""
