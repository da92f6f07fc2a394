"""Runs many trials, and says what they show."""
