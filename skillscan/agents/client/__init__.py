"""The one way to a user's model: any endpoint that speaks Chat Completions. Only `transport` imports openai."""
