"""Facts to findings, and findings to a verdict.

Start with `report.build_report`, which calls the rest:

- Findings: `matching` fits `rules` to facts, `behaviours` groups the matches, and `findings` gives each group its
  `evidence` and one of the `fingerprints`. `judged` does the same for what judges say.
- The verdict: `policy`, with its `suppressions` and `violations`. `operator` loads the one that the caller named.
- What is shown beside them: `capabilities`, `uses`, `outcomes` and `details`.
"""
