"""Finds harm that only appears when skills and tools are combined, by the method of X-AgentRed.

Start with `tools`, the one type that everything becomes. `inventory` gathers them, from `skills` and from what is
`described`. `analysis` makes the `result`: the hand-overs between skills, the `exposure` that a search of the `network`
finds, and the `cut` that ends it. `explore` walks the `graph`, and tries its paths as scenarios.
"""
