"""What changed between two versions of some skills. `compare` needs nothing but their reports."""
