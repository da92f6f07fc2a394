"""What changed between two versions of some skills. Start at `compare`, which needs nothing but their reports."""
