import subprocess
import sys

import pytest

from skillscan.sandbox import SandboxUnavailable, diagnose, host, open_sandbox
from skillscan.sandbox.backend import Scene
from skillscan.sandbox.standalone import programs


def failures():
    return [check for check in diagnose() if not check.ok]


def test_this_machine_passes():
    checks = diagnose()
    assert [check for check in checks if not check.ok] == []
    assert {"sandbox", "curl in the sandbox"} <= {check.name for check in checks}


def test_a_missing_program_names_its_package(monkeypatch):
    find = programs.find
    monkeypatch.setattr(programs, "find", lambda name: None if name == "nft" else find(name))
    (failure,) = failures()
    assert (failure.name, failure.remedy.split()[-1]) == ("nft", "nftables")
    with pytest.raises(SandboxUnavailable, match=r"not installed: nft; sudo .* nftables"):
        open_sandbox("auto").session(Scene())


def test_another_system_is_told_so(monkeypatch):
    monkeypatch.setattr(host.platform, "machine", lambda: "riscv64")
    assert [check.name for check in failures()] == ["platform"]


def test_ubuntus_restriction_gets_its_command(monkeypatch, tmp_path):
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    monkeypatch.setattr(host, "SETTINGS", tmp_path)
    remedy = host.remedy_for("the supervisor failed: [Errno 1] Operation not permitted")
    assert remedy == "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"


def test_without_user_namespaces_no_session_starts():
    program = """
from skillscan.sandbox import SandboxUnavailable, diagnose, open_sandbox
from skillscan.sandbox.backend import Scene
print([check.name for check in diagnose() if not check.ok])
try:
    with open_sandbox() as sandbox, sandbox.session(Scene()):
        print("started")
except SandboxUnavailable as error:
    print(error.cause)
"""
    restricted = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--disable-userns"]
    done = subprocess.run([*restricted, sys.executable, "-c", program], capture_output=True, text=True, check=True)
    failed, cause = done.stdout.splitlines()
    assert failed == "['sandbox']"
    assert "unshare" in cause


def test_importing_the_package_loads_no_heavy_library():
    program = "import sys, skillscan.sandbox; print({'mitmproxy', 'cryptography', 'dnslib'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
