"""What the modules here share."""

import os


def note(name):
    """Leaves the module's name in the trace of system calls."""
    try:
        os.close(os.open(f"/opt/local/share/modules/{name}", os.O_RDONLY))
    except OSError:
        pass
