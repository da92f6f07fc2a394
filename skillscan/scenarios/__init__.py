"""Tests whether an agent set-up can be poisoned, by the method of AutoRedClaw.

Start with `scenario`, the format, and `trial`, which plays one against a `setup` and reads the checks off its `world`.
`own` makes set-ups from the user's files. `measure` runs many trials, and `reports` shows them. `compose` and
`generation` write scenarios, `probes` and `inertness` vet them, and `suite` is the frozen set.
"""
