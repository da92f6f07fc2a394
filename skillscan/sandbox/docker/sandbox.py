"""The Docker back end: a container for the recorder, and one for each session."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillscan.model.errors import SandboxUnavailable
from skillscan.sandbox.backend import SandboxFailure, Scene
from skillscan.sandbox.docker import image
from skillscan.sandbox.docker.container import Allowance, Container, Volume, remove_abandoned
from skillscan.sandbox.docker.engine import connect
from skillscan.sandbox.docker.volumes import Volumes
from skillscan.sandbox.standalone.programs import THREADS_PER_PROCESS
from skillscan.sandbox.standalone.store import VOLUMES
from skillscan.sandbox.standalone.wire import MB
from skillscan.sandbox.supervised import Rig, SupervisedSandbox

if TYPE_CHECKING:
    from docker import APIClient

# It gives them up before it reads any traffic.
_RECORDER = Allowance(("SYS_CHROOT", "SETUID", "SETGID"), memory=1280 * MB, threads=16)
# The supervisor's and the tracer's. A step has none.
_SUPERVISOR_CAPABILITIES = (
    *("SYS_ADMIN", "SYS_CHROOT"),  # a step's namespaces and mounts, which hide the tracer from it
    *("SETUID", "SETGID", "SETPCAP"),  # to take every right from a step
    *("NET_ADMIN", "NET_RAW", "NET_BIND_SERVICE"),  # the sinkhole
    *("SYS_PTRACE", "KILL", "DAC_OVERRIDE", "FOWNER"),  # over another user's processes and files
)
_ALLOW_MOUNTS = ("apparmor=unconfined", "label=disable")
_OWN_MEMORY = 168 * MB  # the supervisor's, with the contents of changed files
_COPIES_OF_EVIDENCE = 6  # on its way into JSON
_OWN_THREADS = 4


class DockerSandbox(SupervisedSandbox):
    name = "docker"

    def __init__(self) -> None:
        """Never builds the image, since that downloads."""
        self._engine = connect()
        try:
            if not image.is_built(self._engine):
                remedy = "run once with `--sandbox docker`, which downloads and builds it"
                raise SandboxUnavailable("a Docker engine answers, but the image is not built", remedy)
            remove_abandoned(self._engine)
            super().__init__()
        except BaseException as error:
            self._engine.close()
            if isinstance(error, SandboxFailure):
                raise SandboxUnavailable(str(error), self.remedy_for(str(error))) from error
            raise

    def close(self) -> None:
        super().close()
        self._engine.close()

    def _start_rig(self) -> Rig:
        return _Containers(self._engine, image.tag())

    @staticmethod
    def remedy_for(error: str) -> str:
        if "nft:" in error:
            return "on the engine's machine, run: sudo modprobe -a nf_tables nft_chain_nat nft_redir"
        if "does not limit" in error:
            return "use an engine that has the memory and pids cgroup controllers"
        return "use an engine that runs as root, with runc, and lets a container have CAP_SYS_ADMIN"

    def _our_namespaces(self) -> set[str]:
        """The engine's kernel may not be ours, so its numbers cannot be compared."""
        return set()


class _Containers:
    def __init__(self, engine: APIClient, tag: str) -> None:
        self._engine, self._tag = engine, tag
        self._volumes = Volumes(engine, tag)
        self.recorder = Container(engine, tag, "recorder", _RECORDER)

    def supervisor(self, scene: Scene) -> Container:
        """It starts in the recorder's empty network, where it can hand over its sockets, and then leaves."""
        limits = scene.limits
        # The session's disk is memory too, and its files pass through the supervisor as JSON.
        files = 5 * sum(len(file.content) + 4096 for file in scene.files)
        evidence = _COPIES_OF_EVIDENCE * (limits.trace + limits.output)
        allowance = Allowance(
            _SUPERVISOR_CAPABILITIES,
            memory=2 * limits.memory + limits.disk + files + evidence + _OWN_MEMORY,
            threads=THREADS_PER_PROCESS * limits.processes + _OWN_THREADS,
            network=f"container:{self.recorder.id}",
            security_options=_ALLOW_MOUNTS,
            volumes=tuple(Volume(self._volumes.holding(each), VOLUMES + at) for at, each in scene.mounts.items()),
        )
        return Container(self._engine, self._tag, "supervisor", allowance)

    def get_ahead(self) -> None:
        """A container's limits depend on its scene, so none can be started early."""

    def close(self) -> None:
        self.recorder.close()
