"""Typed access to the reference data in registry/, mostly one module for each file there.

`vocabulary` has the names that facts and rules use. `patterns` is how hostile text is searched.
"""
