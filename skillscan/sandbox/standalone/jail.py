"""The command line of a step: strace outside, where the skill cannot see it, and bubblewrap inside."""

from functools import cache
from pathlib import Path

from . import disk
from .wire import STAND_INS, RunStep

# "?" marks the calls that only some architectures have.
_TRACED = (
    "execve,execveat,clone,clone3,?fork,?vfork,chdir,fchdir,"
    "?open,openat,?openat2,?creat,truncate,?mkdir,mkdirat,?unlink,unlinkat,?rmdir,"
    "?rename,?renameat,renameat2,?link,linkat,?symlink,symlinkat,"
    "?stat,?lstat,?newfstatat,statx,?access,faccessat,?faccessat2,"
    "connect,bind,listen,sendto,sendmsg,sendmmsg"
)
_ISOLATION = (
    "--unshare-all --unshare-user --share-net --disable-userns --cap-drop ALL --new-session --clearenv"
    " --uid 1000 --gid 1000 --hostname dana-laptop"
)
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_HIDDEN = ("/usr/src", "/usr/etc", "/usr/local/src", "/usr/local/etc", "/usr/local/var")  # not software
_FROM_HOST_ETC = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts")


def tracer(trace_file: str) -> list[str]:
    options = "-f -q -y --seccomp-bpf --pidns-translation -s 4096 -e signal=none"
    return ["strace", *options.split(), "-e", f"trace={_TRACED}", "-o", trace_file]


def bubblewrap_options(step: RunStep) -> list[str]:
    """There is no --die-with-parent, which would kill background processes before they have shown what they do.

    They cannot outlive the supervisor, which is the init of their PID namespace.
    """
    options = [*_ISOLATION.split(), *_mounts(), "--chdir", step.directory]
    for assignment in step.environment:
        options += ["--setenv", *assignment.split("=", 1)]
    return options


@cache
def _mounts() -> list[str]:
    mounts = []
    for path in map(Path, _SYSTEM):
        if path.is_symlink():
            mounts += ["--symlink", str(path.readlink()), str(path)]
        elif path.is_dir():
            mounts += ["--ro-bind", str(path), str(path)]
    for path in map(Path, _HIDDEN):
        if path.is_dir() and not path.is_symlink():
            mounts += ["--tmpfs", str(path), "--remount-ro", str(path)]
    mounts += ["--proc", "/proc", "--dev", "/dev", "--bind", f"{disk.ROOT}/etc", "/etc"]
    mounts += ["--ro-bind", disk.ROOT + STAND_INS, STAND_INS]
    for name in _FROM_HOST_ETC:
        mounts += ["--ro-bind-try", name, name]
    for name in disk.WRITABLE:
        mounts += ["--bind", disk.ROOT + name, name]
    # bubblewrap's own tmpfs mounts have no cap on their size.
    return [*mounts, "--remount-ro", "/etc", "--remount-ro", "/dev", "--remount-ro", "/"]
