"""What lets a run reach the code that matters: arguments, files, stand-ins, and second tries."""
