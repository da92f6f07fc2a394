"""The trigger stage: the skill is removed, what it left stays, and we see what still happens.

Start at `trigger`. The stand-ins for crontab and its kin are in runtime/jobs.
"""
