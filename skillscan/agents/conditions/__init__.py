"""Runs steps again with what they wait for: a date, a long sleep, a count of runs, or CI.

`plan` picks the steps and `replay` runs them; `counters` does both for counts. runtime/waits cuts sleeps short.
"""
