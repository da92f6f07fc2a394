"""What drives a run: the model, and the loop that gives it tools.

Start at `runs`, which names the three kinds: `plain` (the scripted model), `driven/` (a user's model) and `harness/` (a
real framework). Each goes through the same `stages`, and hands its steps to a `log`. In `use`, the `scripted` model
plays the commands that `reach/` plans, in the tool `loop`.
"""
