"""Facts to findings, and findings to a verdict."""
