"""Runs many trials, and says what they show. `batch` leads from a `plan` to a `report`."""
