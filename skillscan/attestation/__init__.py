"""Signed statements of an audit's result: in-toto in a DSSE envelope.

`statement` is what is signed, and `signing` signs it and checks signatures. `verification` holds the trusted
statements against a skill's `contents` as they are now.
"""
