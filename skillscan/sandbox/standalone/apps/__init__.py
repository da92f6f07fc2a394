"""The mock mail, chat, drive and web pages of a scenario. They live in the recorder, out of the agent's reach."""
