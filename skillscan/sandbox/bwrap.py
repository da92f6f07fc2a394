"""The default back end: namespaces, strace and bubblewrap on this machine's own kernel."""

import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skillscan.model.errors import SandboxUnavailable
from skillscan.sandbox import host
from skillscan.sandbox.activity import read_activity
from skillscan.sandbox.backend import Sandbox, SandboxFailure, Scene, Session
from skillscan.sandbox.child import Child
from skillscan.sandbox.events import StepResult, Stop
from skillscan.sandbox.standalone import programs, wire

_PATIENCE_SECONDS = 60
_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
# requests and Node ignore the system's trust store.
_TRUST = dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"), _BUNDLE)
_OUT_OF_MEMORY = re.compile(rb"\bMemoryError\b|[Cc]annot allocate|out of memory|memory exhausted|std::bad_alloc")

_NAMESPACES = ("user", "mnt", "net", "pid", "ipc", "uts")
_PROBE_ADDRESS = "192.0.2.1"
_PROBE = (
    f"readlink {' '.join(f'/proc/self/ns/{each}' for each in _NAMESPACES)} && ! test -w /usr && ! test -w /"
    f" && [[ $(</proc/self/status) =~ CapEff:.0{{16}} ]] && echo probe >/dev/tcp/{_PROBE_ADDRESS}/9"
)


class BwrapSandbox(Sandbox):
    name = "bwrap"

    def __init__(self) -> None:
        if not (platform := host.check_platform()).ok:
            raise SandboxUnavailable(platform.detail, platform.remedy)
        if missing := [each for each in programs.PACKAGES if not programs.find(each)]:
            remedy = host.install_command(*(programs.PACKAGES[each] for each in missing))
            raise SandboxUnavailable(f"not installed: {', '.join(missing)}", remedy)
        self._recorder = _Recorder()
        self._verified = False
        self._unavailable: SandboxUnavailable | None = None

    def close(self) -> None:
        self._recorder.close()

    @contextmanager
    def session(self, scene: Scene) -> Iterator[Session]:
        self._verify()
        with self._start(scene) as session:
            yield session

    def _verify(self) -> None:
        """Once, with a command of our own in a session of its own."""
        if self._unavailable:
            raise self._unavailable
        if self._verified:
            return
        try:
            with self._start(Scene()) as session:
                _check_probe(session.run(_PROBE))
        except SandboxFailure as failure:
            self._unavailable = SandboxUnavailable(str(failure), host.remedy_for(str(failure)))
            raise self._unavailable from failure
        self._verified = True

    @contextmanager
    def _start(self, scene: Scene) -> Iterator[Session]:
        if not self._recorder.child.is_alive():
            self._recorder.close()
            self._recorder = _Recorder()
        recorder = self._recorder
        supervisor = Child("supervisor", recorder.handover)
        try:
            files = [*scene.files, wire.File(_BUNDLE, recorder.certificate())]
            supervisor.ask(wire.Prepare(files, scene.limits), wire.Ready, _PATIENCE_SECONDS)
            recorder.child.ask(wire.Attach(scene.limits.traffic, scene.replies), wire.Ready, _PATIENCE_SECONDS)
            yield _Session(scene, supervisor, recorder.child)
            recorder.child.ask(wire.Detach(), wire.Ready, _PATIENCE_SECONDS)
        except BaseException:
            recorder.close()  # it may hold this session's sockets, or owe a reply
            raise
        finally:
            supervisor.close(patience=5)


class _Recorder:
    def __init__(self) -> None:
        self.handover, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.child = Child("recorder", theirs)
        self._certificate = b""

    def certificate(self) -> bytes:
        """Waits until the recorder has started."""
        self._certificate = self._certificate or self.child.receive(wire.Ready, _PATIENCE_SECONDS).certificate
        return self._certificate

    def close(self) -> None:
        self.child.close()
        self.handover.close()


class _Session:
    def __init__(self, scene: Scene, supervisor: Child, recorder: Child) -> None:
        self._scene, self._supervisor, self._recorder = scene, supervisor, recorder
        environment = {"HOME": wire.HOME, "PATH": programs.SYSTEM_PATH, **scene.environment, **_TRUST}
        self._environment = [f"{name}={value}" for name, value in environment.items()]

    def run(self, command: str, stdin: bytes = b"") -> StepResult:
        scene = self._scene
        step = wire.RunStep(command, stdin, scene.directory, self._environment)
        started = time.time()
        report = self._supervisor.ask(step, wire.StepReport, scene.limits.step_seconds + _PATIENCE_SECONDS)
        traffic = self._recorder.ask(wire.Collect(), wire.Traffic, _PATIENCE_SECONDS)
        activity = read_activity(report.trace.decode("latin-1"), scene.directory, report.lingering)
        # The kernel's limits can refuse a request before the supervisor has measured anything.
        stopped_by = Stop(report.stopped_by) if report.stopped_by else None
        if activity.out_of_processes:
            stopped_by = Stop.PROCESSES
        elif report.exit_status and not stopped_by and _OUT_OF_MEMORY.search(report.stderr[-2000:]):
            stopped_by = Stop.MEMORY
        return StepResult(
            command=command,
            exit_status=report.exit_status,
            stopped_by=stopped_by,
            stdout=report.stdout,
            stderr=report.stderr,
            activity=activity,
            traffic=traffic,
            changed=report.changed,
            removed=report.removed,
            problem=report.problem or traffic.problem,
            started=started,
            seconds=time.time() - started,
        )


def _check_probe(probe: StepResult) -> None:
    if probe.problem:
        raise SandboxFailure(probe.problem)
    ours = {str(Path(f"/proc/self/ns/{each}").readlink()) for each in _NAMESPACES}
    if probe.exit_status != 0 or ours & set(probe.stdout.decode().split()):
        raise SandboxFailure(f"the sandbox is not isolated {probe.stderr.decode(errors='replace')}".strip())
    if [(flow.address, flow.data) for flow in probe.traffic.flows] != [(_PROBE_ADDRESS, b"probe\n")]:
        raise SandboxFailure("the recorder does not see the sandbox's traffic")
    if not any(contact.address == _PROBE_ADDRESS for contact in probe.activity.contacts):
        raise SandboxFailure("the tracer does not see the sandbox's system calls")
