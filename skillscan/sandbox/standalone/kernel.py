"""The Linux calls that Python 3.11 does not wrap."""

import ctypes
import os
import resource
import struct
from pathlib import Path

NEW_MOUNTS = 0x00020000
NEW_CGROUPS = 0x02000000
NEW_HOST_NAME = 0x04000000
NEW_IPC = 0x08000000
NEW_USERS = 0x10000000
NEW_PIDS = 0x20000000
NEW_NETWORK = 0x40000000

_NOBODY = 65534
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_CAPBSET_DROP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 24, 38
_SECCOMP_MODE_FILTER = 2
_MFD_CLOEXEC = 1
_READ_ONLY, _NOSUID, _NODEV, _REMOUNT, _BIND, _MOVE = 1, 2, 4, 32, 4096, 8192
_OPEN_TREE, _MOVE_MOUNT = 428, 429  # on every architecture
_CLONE_TREE, _RECURSIVE, _FROM_DESCRIPTOR, _AT_FDCWD = 1, 0x8000, 4, -100
_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def _call(name: str, *arguments: object) -> int:
    words = [ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, name)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def leave_root() -> None:
    """Root stays root in a user namespace: it would read root's files and ignore the limit on processes.

    The interpreter may lie where the new user cannot follow, so nothing can be imported after this.
    """
    if os.geteuid() == 0:
        os.setgroups([])
        os.setresgid(_NOBODY, _NOBODY, _NOBODY)
        os.setresuid(_NOBODY, _NOBODY, _NOBODY)


def become(user: int) -> None:
    """Gives up root and every capability for good. Other processes of that user cannot look into this one."""
    for capability in range(int(Path("/proc/sys/kernel/cap_last_cap").read_bytes()) + 1):
        _call("prctl", _PR_CAPBSET_DROP, capability, 0, 0, 0)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    drop_capabilities()
    hide_memory()


def hide_memory() -> None:
    """Other processes of this user can no longer trace this one, or read its memory and environment."""
    _call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)


def create_files_as(user: int) -> None:
    """New files and pipes belong to the user. We keep our rights over them, which the change would take away."""
    header, held = _capability_header(), ctypes.create_string_buffer(24)
    _call("capget", header, held)
    _call("setfsgid", user)
    _call("setfsuid", user)
    _call("capset", header, held)


def unshare(namespaces: int) -> None:
    _call("unshare", namespaces)


def unshare_as_owner(namespaces: int) -> None:
    """Enters new namespaces as their uid 0, so that `ip` and `nft` keep their rights over them across exec."""
    user, group = os.geteuid(), os.getegid()
    _call("prctl", _PR_SET_DUMPABLE, 1, 0, 0, 0)  # a change of user leaves /proc/self to root
    unshare(NEW_USERS | namespaces)
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"0 %d 1" % user)
    Path("/proc/self/gid_map").write_bytes(b"0 %d 1" % group)


def mount(kind: str, target: str, options: str = "") -> None:
    _call("mount", kind.encode(), target.encode(), kind.encode(), _NOSUID | _NODEV, options.encode())


def mount_terminals(target: str) -> None:
    _call("mount", b"devpts", target.encode(), b"devpts", _NOSUID, b"newinstance,ptmxmode=0666,mode=620,max=64")


def bind(source: str, target: str) -> None:
    _call("mount", source.encode(), target.encode(), None, _BIND, None)


def clone_tree(folder: str) -> int:
    return _call("syscall", _OPEN_TREE, _AT_FDCWD, folder.encode(), _CLONE_TREE | _RECURSIVE)


def attach_tree(tree: int, target: str) -> None:
    _call("syscall", _MOVE_MOUNT, tree, b"", _AT_FDCWD, target.encode(), _FROM_DESCRIPTOR)


def make_read_only(target: str) -> None:
    _call("mount", None, target.encode(), None, _REMOUNT | _BIND | _READ_ONLY | _NOSUID | _NODEV, None)


def switch_root(folder: bytes) -> None:
    """After a chroot alone, a tracer outside would see the folder's name before every path."""
    os.chdir(folder)
    _call("mount", b".", b"/", None, _MOVE, None)
    os.chroot(".")


def set_host_name(name: bytes) -> None:
    _call("sethostname", name, len(name))


def file_in_memory(content: bytes) -> int:
    """Portable builds of Python, such as conda's, have no os.memfd_create."""
    descriptor = _call("memfd_create", b"input", _MFD_CLOEXEC)
    os.pwrite(descriptor, content, 0)
    return descriptor


def set_limit(kind: int, wanted: int) -> None:
    """For good, and whatever soft limit was inherited."""
    hard = resource.getrlimit(kind)[1]
    value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(kind, (value, value))


def stay_on_this_core() -> None:
    os.sched_setaffinity(0, {_call("sched_getcpu")})


def die_with_parent() -> None:
    _call("prctl", _PR_SET_PDEATHSIG, 9, 0, 0, 0)


def drop_capabilities() -> None:
    _call("capset", _capability_header(), bytes(24))


def _capability_header() -> object:
    return ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))


def install_filter(program: bytes) -> None:
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0)
