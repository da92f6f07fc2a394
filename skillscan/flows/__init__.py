"""Finds harm that only appears when skills and tools are combined, by the method of X-AgentRed."""
