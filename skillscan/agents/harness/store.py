"""Where harnesses are kept on the host, and where the sandbox finds them."""

import os
import platform
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from skillscan.agents.harness.mapping import Harness
from skillscan.sandbox.standalone.programs import SYSTEM_PATH
from skillscan.sandbox.standalone.wire import STAND_INS

ROOT, NODE_ROOT = f"{STAND_INS}/agent", f"{STAND_INS}/node"
MACHINE = "aarch64" if platform.machine().lower() in ("aarch64", "arm64") else "x86_64"
CPU = {"aarch64": "arm64", "x86_64": "x64"}[MACHINE]
BACKENDS = ("bwrap", "docker")
_IMAGE_PYTHON = "3.11"  # that of runtime/Dockerfile's base


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "skillscan" / "harnesses"


def folder_of(harness: Harness, backend: str) -> Path:
    suffix = f"-python{python_in(backend)}" if harness.install.source == "pypi" else ""
    return cache_folder() / f"{harness.name}-{harness.version}{suffix}"


def node_folder(harness: Harness) -> Path:
    return cache_folder() / f"node-{harness.install.node.partition('.')[0]}"


def mounts_of(harness: Harness, backend: str) -> dict[str, Path]:
    node = {NODE_ROOT: node_folder(harness)} if harness.install.node else {}
    return {ROOT: folder_of(harness, backend), **node}


def is_installed(harness: Harness) -> bool:
    """A folder gets its name only once it is whole."""
    return all(folder.is_dir() for backend in BACKENDS for folder in mounts_of(harness, backend).values())


@cache
def python_in(backend: str) -> str:
    """The version of python3 in a sandbox, which is seldom the one that runs skillscan."""
    program = shutil.which("python3", path=SYSTEM_PATH)
    if backend == "docker" or sys.platform != "linux" or program is None:
        return _IMAGE_PYTHON
    code = "import sys; print(*sys.version_info[:2], sep='.')"
    said = subprocess.run([program, "-ISc", code], capture_output=True, text=True, check=False).stdout
    return said.strip() or _IMAGE_PYTHON
