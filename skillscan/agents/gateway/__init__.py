"""The one opening in the sandbox: a harness speaks its own API to it, and it asks the model that the user chose.

Start at `server`. `completions`, `messages` and `responses` are each one `dialect`.
"""
