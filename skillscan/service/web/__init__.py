"""The side that faces callers. Start at `app`. Nothing here opens a bundle."""
