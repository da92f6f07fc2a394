"""One data-flow engine for every language: source is lowered to a small tree, which is then interpreted.

Start with `values`. `runner` parses a piece, and a `lower*` module makes a `tree` of it, which `interpreter` and its
`shell` evaluate. registry/languages/ gives each library call a role in `calls`, and each program one in `programs`.
The roles act through `effects`, which emits the facts.
"""
