"""Targets that are URLs: archives to download, and git repositories. Start with `candidates`."""
