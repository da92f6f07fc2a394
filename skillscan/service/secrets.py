"""Keeps the server's secrets from the processes that parse skills."""

import os
import sys

from skillscan.attestation.signing import PASSPHRASE_VARIABLE

WEBHOOK_SECRET = "SKILLSCAN_WEBHOOK_SECRET"


def hide_secrets() -> None:
    """Call it before any worker starts. None then inherits a secret, or may look into this process for one.

    Unless it is root's, this process can open no sandbox afterwards: its own /proc is closed to it too.
    """
    for variable in (PASSPHRASE_VARIABLE, WEBHOOK_SECRET):
        os.environ.pop(variable, None)
    if sys.platform == "linux":
        from skillscan.sandbox.standalone.kernel import hide_memory

        hide_memory()
