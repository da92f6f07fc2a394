"""Sentences to facts. The words are data, in registry/prose/."""
