import os

from hypothesis import settings

# No deadlines: a busy machine must not fail a test. HYPOTHESIS_PROFILE=thorough searches afresh, and for longer.
settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.register_profile("thorough", max_examples=5000, deadline=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
