"""The one way to a user's model: any endpoint that speaks Chat Completions.

Start at `client`. Only `transport` imports openai.
"""
