"""Every sample in every installed harness, as the scripted model plays it."""
