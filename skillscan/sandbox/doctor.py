"""The checks behind `skillscan doctor`. Past the presence of programs, each one runs something in a real sandbox."""

from skillscan.model.errors import SandboxUnavailable
from skillscan.sandbox import host
from skillscan.sandbox.backend import Check, SandboxFailure, Scene, Session
from skillscan.sandbox.bwrap import BwrapSandbox
from skillscan.sandbox.standalone import programs
from skillscan.sandbox.standalone.wire import File

_URL = "https://doctor.test/"
# What skills commonly run: its package, and a command that must reach the recorder over HTTPS.
_CLIENTS = {
    "python3": ("python3", f"""python3 -c 'import urllib.request as r; r.urlopen("{_URL}")'"""),
    "curl": ("curl", f"curl -sS {_URL}"),
    "node": ("nodejs", f"""node -e 'require("https").get("{_URL}", reply => reply.resume())'"""),
}


def run_checks() -> list[Check]:
    checks = [host.check_platform()]
    if checks[0].ok:
        checks += map(host.check_program, programs.PACKAGES)
    if all(check.ok for check in checks):
        checks += _try_sandbox()
    return checks


def _try_sandbox() -> list[Check]:
    scene = Scene([File("/etc/resolv.conf", b"nameserver 127.0.0.53\n")])
    try:
        with BwrapSandbox() as sandbox, sandbox.session(scene) as session:
            isolation = Check("sandbox", True, "a test command was isolated, traced and recorded")
            return [isolation, *(_try_client(session, name) for name in _CLIENTS)]
    except SandboxUnavailable as error:
        return [Check("sandbox", False, error.cause, error.remedy)]
    except SandboxFailure as error:
        return [Check("sandbox", False, str(error), host.remedy_for(str(error)))]


def _try_client(session: Session, program: str) -> Check:
    package, command = _CLIENTS[program]
    step = session.run(command)
    name = f"{program} in the sandbox"
    if any(flow.requests for flow in step.traffic.flows):
        return Check(name, True, "its HTTPS requests are recorded")
    if step.exit_status == 127:
        detail = f"{program} is not installed under /usr, so steps that need it will fail"
    else:
        detail = f"its HTTPS request was not recorded: {step.stderr[-200:].decode(errors='replace').strip()}"
    return Check(name, False, detail, host.install_command(package))
