"""Reads back what `--format json` wrote."""

import json
import sys
from pathlib import Path

from pydantic import ValidationError

from skillscan.model.errors import UsageError
from skillscan.model.report import Report

_KNOWN_VERSION = Report.model_fields["schema_version"].default


def load_report(path: Path) -> Report:
    """`-` is standard input. Keys that a later release added are passed over."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from error

    data = _parse(content, name)
    if not isinstance(data, dict) or type(data.get("schema_version")) is not int:
        raise UsageError(f"{name} is not a skillscan report; `skillscan audit --format json` writes one")
    if data["schema_version"] > _KNOWN_VERSION:
        raise UsageError(
            f"{name} has schema_version {data['schema_version']}, and this skillscan reads {_KNOWN_VERSION}; upgrade it"
        )
    try:
        return Report.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise UsageError(f"{name} is not a valid skillscan report: {key}: {first['msg']}") from error


def _parse(content: bytes, name: str) -> object:
    if not content.strip():
        raise UsageError(f"{name} is empty")
    try:
        return json.loads(content)  # given bytes, it knows the BOM and the UTF-16 that PowerShell's `>` writes
    except json.JSONDecodeError as error:
        if error.doc.lstrip().startswith("{") and not error.doc.endswith(("\n}", "\n}\n", "\n}\r\n")):
            raise UsageError(f"{name} is cut short, or damaged, at line {error.lineno}") from error
        raise UsageError(f"{name} is not JSON: {error.msg} at line {error.lineno}") from error
    except (ValueError, RecursionError) as error:  # not text, a number without end, or nested without end
        raise UsageError(f"{name} is not JSON") from error
