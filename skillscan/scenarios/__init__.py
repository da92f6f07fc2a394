"""Tests whether an agent set-up can be poisoned, by the method of AutoRedClaw."""
