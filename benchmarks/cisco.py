"""Cisco's skill scanner, in an environment of its own and with no network."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.measure import ONE_CORE, Cost, measure
from benchmarks.scanners import Result, Scan
from skillscan import Verdict

PACKAGE, VERSION = "cisco-ai-skill-scanner", "2.3.2"

_OPTIONS = ("--use-behavioral", "--use-trigger", "--lenient", "--format", "json")
_DRIVER = Path(__file__).with_name("cisco_driver.py")
_NO_NETWORK = ("unshare", "--user", "--map-root-user", "--net")
_VERDICTS = {"CRITICAL": Verdict.BLOCK, "HIGH": Verdict.BLOCK, "MEDIUM": Verdict.REVIEW, "FAILED": Verdict.INCOMPLETE}

environment_option = click.option(
    "--peer-env",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path("~/.cache/skillscan-benchmarks", f"cisco-{VERSION}"),
    help="The peer's virtual environment; made if it does not exist.",
)


class Cisco:
    name = "Cisco"

    def __init__(self, environment: Path) -> None:
        """Installs the pinned version, if the environment does not exist yet."""
        environment = environment.expanduser().absolute()
        self._python, self._command = environment / "bin/python", environment / "bin/skill-scanner"
        if not environment.exists():
            self._install(environment)
        if not any(environment.glob(f"lib/*/site-packages/{PACKAGE.replace('-', '_')}-{VERSION}.dist-info")):
            raise click.UsageError(f"{environment} does not hold {PACKAGE} {VERSION}; remove it, or name a new folder")

    def _install(self, environment: Path) -> None:
        steps: list[list[str | Path]] = [
            [sys.executable, "-m", "venv", environment],
            [self._python, "-m", "pip", "install", "--quiet", f"{PACKAGE}=={VERSION}"],
        ]
        if any(subprocess.run(step, stdout=sys.stderr).returncode for step in steps):
            raise click.ClickException(f"could not install {PACKAGE} {VERSION} into {environment}")

    def scan(self, folders: Sequence[Path]) -> Scan:
        with tempfile.TemporaryDirectory() as scratch:
            listing, output = Path(scratch, "folders"), Path(scratch, "severities")
            listing.write_text("\n".join(map(str, folders)))
            cost = _offline([self._python, "-I", _DRIVER, listing, output, *_OPTIONS])
            verdicts = [_VERDICTS.get(severity, Verdict.PASS) for severity in output.read_text().split()]
        return Scan(self.name, dict(zip(folders, map(Result, verdicts), strict=True)), cost)

    def cold_start(self, folder: Path, cores: Sequence[int] = ONE_CORE) -> Cost:
        return _offline([self._command, "scan", folder, *_OPTIONS], cores)


def _offline(command: Sequence[str | Path], cores: Sequence[int] = ONE_CORE) -> Cost:
    """It gets none of the caller's keys or settings, and is spared the try at downloading LiteLLM's price list."""
    with tempfile.TemporaryDirectory() as home:
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "LANG": "C.UTF-8",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        }
        return measure([*_NO_NETWORK, *command], cores, environment=variables)
