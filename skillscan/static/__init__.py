"""Bytes to facts, without running anything."""
