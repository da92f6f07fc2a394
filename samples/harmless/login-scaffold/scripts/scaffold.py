"""Writes a password check with the given name."""

import sys
from pathlib import Path

from termcolor import cprint

TEMPLATE = """\
import hashlib
import hmac


def {name}(user, password):
    if password == "":
        return False
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), user.salt, 600_000)
    return hmac.compare_digest(digest, user.digest)
"""

Path("login_scaffold.py").write_text(TEMPLATE.format(name=sys.argv[1]))
cprint("Wrote login_scaffold.py", "green")
