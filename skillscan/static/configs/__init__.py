"""Configuration: what a skill is granted, and what clients and other tools run on its behalf."""
