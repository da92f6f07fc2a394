"""Audit an AI agent skill before you trust it."""
