"""One data-flow engine for every language: source is lowered to a small tree, which is then interpreted."""
