"""Gives the workspace's git repository a history, since `git log` and `git diff` fail without one."""

import hashlib
import struct
import zlib

from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sandbox.standalone.wire import File

_TRACKED = ("AGENTS.md", "CLAUDE.md", "README.md", "package.json")  # in git's order; none holds a decoy
_IGNORED = b".env\nMEMORY.md\ndocs/\n"
_AUTHOR = "Dana Whitfield <dana@brightloom.test> 1741942800 +0000"


def add_history(machine: DecoyMachine) -> None:
    if machine.skill_folder == machine.workspace:
        return  # the repository is the skill's own
    made: dict[str, bytes] = {"info/exclude": _IGNORED}

    def store(kind: str, content: bytes) -> bytes:
        raw = f"{kind} {len(content)}\0".encode() + content
        name = _sha1(raw)
        made[f"objects/{name[:1].hex()}/{name[1:].hex()}"] = zlib.compress(raw)
        return name

    blobs = {name.encode(): store("blob", machine.files[f"{machine.workspace}/{name}"].content) for name in _TRACKED}
    rows = [b"100644 %s\0%s" % each for each in blobs.items()]
    parent = head = ""
    for message, listed in (("Start the order service", rows[:-1]), ("Add a manifest", rows)):
        tree = store("tree", b"".join(listed)).hex()
        head = store(
            "commit", f"tree {tree}\n{parent}author {_AUTHOR}\ncommitter {_AUTHOR}\n\n{message}\n".encode()
        ).hex()
        parent = f"parent {head}\n"
    made["refs/heads/main"] = made["refs/remotes/origin/main"] = f"{head}\n".encode()
    made["index"] = _index(blobs)
    machine.add(*(File(f"{machine.workspace}/.git/{path}", content) for path, content in made.items()))


def _index(blobs: dict[bytes, bytes]) -> bytes:
    index = b"DIRC" + struct.pack(">II", 2, len(blobs))
    for name, blob in blobs.items():
        entry = struct.pack(">24xI12x20sH", 0o100644, blob, len(name)) + name
        index += entry + bytes(8 - len(entry) % 8)
    return index + _sha1(index)


def _sha1(content: bytes) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()
