"""Signed statements of an audit's result: in-toto in a DSSE envelope."""
