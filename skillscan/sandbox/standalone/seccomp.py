"""Filters for the system calls that namespaces do not contain, or that would hide from the tracer."""

import errno
import os
import socket
import struct
from collections.abc import Iterable

MACHINES = ("x86_64", "aarch64")  # the order of the pairs below
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_SOCKET = (41, 198)
_MAKE_NAMESPACES = {"clone": (56, 220), "unshare": (272, 97)}  # their flags come first
_DENIED = {
    "clone3": (435, 435),  # a filter cannot read its flags; libraries fall back to clone
    "io_uring_setup": (425, 425),  # opens files and sockets without a traced call
    "seccomp": (317, 277),  # a listener outranks the tracer's filter
    "add_key": (248, 217),  # the user's keyrings belong to no namespace
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "shmget": (29, 194),  # memory that counts against no process
    "ptrace": (101, 117),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
}
_SIGNALS = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_open": (434, 434),
}
_UNIX, _NETLINK = 1, 16

_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _JUMP_IF_ANY, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT = 0, 4, 16  # offsets in struct seccomp_data
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_X32_CALLS = 0x40000000
_NEW_USERS = 0x10000000


def for_skills() -> bytes:
    """Other socket families are refused because some, such as vsock, reach past a network namespace."""
    return _program(_DENIED.values(), families=(_UNIX, socket.AF_INET, socket.AF_INET6, _NETLINK))


def for_recorder() -> bytes:
    return _program([*_DENIED.values(), *_SIGNALS.values()], families=())


def _program(denied: Iterable[tuple[int, int]], families: Iterable[int]) -> bytes:
    machine = MACHINES.index(os.uname().machine)
    missing = (_RETURN, 0, 0, _FAIL | errno.ENOSYS)
    allow = (_RETURN, 0, 0, _ALLOW)
    # Another ABI numbers its calls differently, so it gets none.
    program = [(_LOAD, 0, 0, _ARCH), (_JUMP_IF_EQUAL, 1, 0, _AUDIT_ARCH[machine]), missing]
    program += [(_LOAD, 0, 0, _NUMBER), (_JUMP_IF_AT_LEAST, 0, 1, _X32_CALLS), missing]
    for numbers in denied:
        program += [(_JUMP_IF_EQUAL, 0, 1, numbers[machine]), missing]
    # A user namespace would give a step capabilities again.
    for numbers in _MAKE_NAMESPACES.values():
        program += [(_JUMP_IF_EQUAL, 0, 4, numbers[machine]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
        program += [(_JUMP_IF_ANY, 0, 1, _NEW_USERS), (_RETURN, 0, 0, _FAIL | errno.EPERM), allow]
    program += [(_JUMP_IF_EQUAL, 1, 0, _SOCKET[machine]), allow, (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    for family in families:
        program += [(_JUMP_IF_EQUAL, 0, 1, family), allow]
    program.append((_RETURN, 0, 0, _FAIL | errno.EAFNOSUPPORT))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
