"""Runs in which a real model carries out ordinary tasks with a skill. Start at `trials`."""
