"""Runs steps again with what they wait for: a date, a long sleep, a count of runs, or CI."""
