"""Starts a step in a container, as bubblewrap does elsewhere, and reports on it in bubblewrap's words.

Its arguments are three descriptors (options, seccomp filter, status), and then the command.
"""

import os
import signal
import sys

from . import kernel

_NAMESPACES = kernel.NEW_MOUNTS | kernel.NEW_PIDS | kernel.NEW_IPC | kernel.NEW_HOST_NAME | kernel.NEW_CGROUPS


def main() -> None:
    options, rules, status = map(int, sys.argv[1:4])
    root, user, host_name, directory, *environment = _consume(options).split(b"\0")[:-1]
    program = _consume(rules)
    os.set_inheritable(status, False)
    # Python's settings would reach the step, and its handler would let the step interrupt its init.
    for each in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(each, signal.SIG_DFL)
    kernel.unshare(_NAMESPACES)
    if init := os.fork():
        os.write(status, b'{"child-pid": %d}\n' % init)
        os.waitpid(init, 0)
        return

    kernel.set_host_name(host_name)
    kernel.mount("proc", f"{root.decode()}/proc")
    kernel.switch_root(root)
    if os.access("/proc/keys", os.F_OK):
        kernel.bind("/dev/null", "/proc/keys")  # those of whoever has the same uid on the engine's machine
    kernel.become(int(user))
    kernel.install_filter(program)
    os.chdir(directory)
    os.setsid()
    if (shell := os.fork()) == 0:
        os.execve(sys.argv[4], sys.argv[4:], dict(each.split(b"=", 1) for each in environment))
    _reap(shell, status)


def _consume(descriptor: int) -> bytes:
    with os.fdopen(descriptor, "rb") as file:
        return file.read()


def _reap(shell: int, status: int) -> None:
    """Until nothing is left, so that background processes can show what they do."""
    while True:
        try:
            pid, ending = os.wait()
        except ChildProcessError:
            return
        if pid == shell:
            code = os.waitstatus_to_exitcode(ending)
            os.write(status, b'{"exit-code": %d}\n' % (code if code >= 0 else 128 - code))
            shell = 0


if __name__ == "__main__":
    main()
    os._exit(0)
