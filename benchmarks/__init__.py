"""The measurements of docs/benchmarks.md. Each prints Markdown.

Run with `python -m`: `static`, `sandbox`, `harnesses`, `judges`, and each module of `flows`. The other modules serve
them: `corpus`, `samples` and `forms` give the skills, `scanners` and `cisco` scan them, and `measure` times that.
"""
