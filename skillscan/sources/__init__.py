"""Find skills and read them, once and within limits."""
