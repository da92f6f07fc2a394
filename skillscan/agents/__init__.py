"""What drives a run: the model, and the loop that gives it tools."""
