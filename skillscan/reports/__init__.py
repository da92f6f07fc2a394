"""An audit's report, in each format. Start at `formats`, which names them; each is a module with a `render`.

What they share is in `wording`, `outcomes` and `tally`. A skill's text is hostile, so it goes through `visible`, and
then through the format's own escapes: `comment` for Markdown, `html.frame` for pages. `document` and `saved` read a
JSON report back, and `diff` compares two.
"""
