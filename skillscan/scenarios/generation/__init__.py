"""Makes scenarios: the pool picks a cell, a writer fills it, and the probes decide what is kept."""
