"""A scenario's mock mail, chat, drive, web pages and tools. They live in the recorder, out of the agent's reach.

Start at `server`.
"""
