"""The system's programs that a sandbox is made with."""

import shutil

# Not the caller's PATH, which may lead into a skill, or to where the unprivileged user cannot follow.
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
PACKAGES = {"bwrap": "bubblewrap", "strace": "strace", "nft": "nftables", "ip": "iproute2", "bash": "bash"}
THREADS_PER_PROCESS = 4  # on average: the kernel's limits count threads


def find(program: str) -> str | None:
    return shutil.which(program, path=SYSTEM_PATH)
