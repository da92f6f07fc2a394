"""What the bubblewrap back end needs of this machine, and how to mend what is missing."""

import platform
import sys
from contextlib import suppress
from pathlib import Path

from skillscan.sandbox.backend import Check
from skillscan.sandbox.standalone import programs
from skillscan.sandbox.standalone.seccomp import MACHINES

SETTINGS = Path("/proc/sys")
# A setting, the value at which it refuses user namespaces, and one at which it allows them.
_NAMESPACE_SWITCHES = (
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "15000"),
)
_INSTALLERS = {"apt-get": "apt-get install", "dnf": "dnf install", "pacman": "pacman -S", "zypper": "zypper install"}


def check_platform() -> Check:
    supported = sys.platform == "linux" and platform.machine() in MACHINES
    found = f"{platform.system()} {platform.release()} on {platform.machine()}"
    if supported:
        return Check("platform", True, found)
    detail = f"bubblewrap needs Linux on x86-64 or ARM64, and this is {found}"
    return Check("platform", False, detail, "run skillscan on Linux")


def check_program(program: str) -> Check:
    if path := programs.find(program):
        return Check(program, True, path)
    return Check(program, False, f"{program} is not installed", install_command(programs.PACKAGES[program]))


def install_command(*packages: str) -> str:
    installer = next((command for name, command in _INSTALLERS.items() if programs.find(name)), "apt-get install")
    return f"sudo {installer} {' '.join(packages)}"


def remedy_for(error: str) -> str:
    """For a sandbox that would not start although its programs are there."""
    if "Unknown option" in error or "unrecognized option" in error:
        return "upgrade to bubblewrap 0.8 and strace 5.9, or newer"
    if "nft:" in error:
        return "sudo modprobe -a nf_tables nft_chain_nat nft_redir"
    if "Error" in error and "recorder died" in error:
        return "reinstall skillscan from where you first got it"
    if setting := _setting_to_change():
        return f"sudo sysctl -w {setting}"
    return "run skillscan where user namespaces and ptrace are allowed; most containers forbid them"


def is_doubtful() -> bool:
    """Whether something that is quick to see speaks against bubblewrap here."""
    return not check_platform().ok or not all(map(programs.find, programs.PACKAGES)) or bool(_setting_to_change())


def _setting_to_change() -> str:
    for name, refusing, allowing in _NAMESPACE_SWITCHES:
        with suppress(OSError):
            if (SETTINGS / name.replace(".", "/")).read_text().strip() == refusing:
                return f"{name}={allowing}"
    return ""
