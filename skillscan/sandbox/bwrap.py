"""The default back end: namespaces, strace and bubblewrap on this machine's own kernel."""

import socket
from pathlib import Path

from skillscan.model.errors import SandboxUnavailable
from skillscan.sandbox import host
from skillscan.sandbox.backend import Scene
from skillscan.sandbox.child import Child
from skillscan.sandbox.standalone import programs
from skillscan.sandbox.supervised import Rig, SupervisedSandbox


class BwrapSandbox(SupervisedSandbox):
    name = "bwrap"

    def __init__(self) -> None:
        if not (platform := host.check_platform()).ok:
            raise SandboxUnavailable(platform.detail, platform.remedy)
        if missing := [each for each in programs.PACKAGES if not programs.find(each)]:
            remedy = host.install_command(*(programs.PACKAGES[each] for each in missing))
            raise SandboxUnavailable(f"not installed: {', '.join(missing)}", remedy)
        super().__init__()

    def _start_rig(self) -> Rig:
        return _Children()

    @staticmethod
    def remedy_for(error: str) -> str:
        return host.remedy_for(error)

    def _our_namespaces(self) -> set[str]:
        return {str(each.readlink()) for each in Path("/proc/self/ns").iterdir()}


class _Children:
    """Keeps the next supervisor started."""

    def __init__(self) -> None:
        self._handover, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.recorder = Child("recorder", theirs)
        self._next: Child | None = None
        self.get_ahead()

    def supervisor(self, scene: Scene) -> Child:
        if scene.mounts:  # the one that waits has given up root, and may no longer reach them
            return Child("supervisor", self._handover, *(str(each.absolute()) for each in scene.mounts.values()))
        started, self._next = self._next, None
        return started or Child("supervisor", self._handover)

    def get_ahead(self) -> None:
        self._next = self._next or Child("supervisor", self._handover)

    def close(self) -> None:
        for each in (self.recorder, self._next):
            if each:
                each.close()
        self._handover.close()
