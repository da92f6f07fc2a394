"""Accuracy and speed of the static pass, beside a peer."""
