"""Root can do what users cannot, so what depends on rights is tested again without it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.heavy

HERE = Path(__file__).parent
USER = 54321


def reachable_by_anyone(*folders):
    """Mounts, private to one process, that open a way to folders below a closed one such as /root, and to no more."""
    covers, binds = {}, []
    for folder in sorted({Path(each).resolve() for each in folders}):
        if closed := [parent for parent in folder.parents if not parent.stat().st_mode & 0o001]:
            covers[closed[-1]] = ["--tmpfs", closed[-1]]
            binds += ["--dir", folder, "--ro-bind", folder, folder]
    return [word for cover in covers.values() for word in cover] + binds


@pytest.mark.skipif(os.geteuid() != 0, reason="the tests already run as an ordinary user")
@pytest.mark.parametrize(
    "chosen",
    ["sandbox/test_containment.py", "service/test_serve.py::test_from_an_upload_to_a_webhook_and_an_attestation"],
    ids=["containment", "service"],
)
def test_as_an_ordinary_user(chosen):
    mounts = reachable_by_anyone(sys.base_prefix, sys.prefix, HERE.parent)
    as_user = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", "--inh-caps=-all"]
    tests = f"import os, sys, pytest; assert os.getresuid() == ({USER},) * 3; sys.exit(pytest.main(sys.argv[1:]))"
    options = ["-q", "-p", "no:cacheprovider", "--basetemp=/dev/shm/tests", HERE / chosen]
    private = ["bwrap", "--dev-bind", "/", "/", "--perms", "1777", "--tmpfs", "/dev/shm", *mounts]

    done = subprocess.run(
        [*private, *as_user, sys.executable, "-c", tests, *options],
        env={"PATH": os.environ["PATH"], "HOME": "/dev/shm"},
        cwd="/dev/shm",
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
    assert "skipped" not in done.stdout
