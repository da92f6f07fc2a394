"""What a model makes of a skill, and of its runs. It may add to a report, and never takes from one."""
