"""Self-extracting, compiled and delayed forms of a sample: textbook wrappers, as a fixture for the detector.

Each script keeps its name, its arguments and its standard input, so the sample's documents still hold. Nothing here
runs a sample. samples/README.md describes the forms.
"""

import base64
import io
import shutil
import subprocess
import tarfile
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from string import Template

from benchmarks.samples import Sample

_KEY = 0x5A
_SANDBOX_PYTHON = "/usr/bin/python3"  # bytecode loads only in the version that made it


class _Stub(Template):
    delimiter = "@"  # the shell and JavaScript need the dollar


# For each form, the code in each language, by its files' suffix.
_XOR = {
    ".py": "import base64\nexec(bytes(byte ^ @key for byte in base64.b64decode('@blob')))\n",
    ".sh": 'for byte in @numbers; do printf -v code "%s\\\\\\\\x%02x" "$code" $((byte ^ @key)); done\n'
    'eval "$(printf %b "$code")"\n',
    ".js": "eval(Buffer.from('@blob', 'base64').map((byte) => byte ^ @key).toString());\n",
}
_ARCHIVE = {
    ".py": """\
import base64, io, subprocess, sys, tarfile, tempfile
with tempfile.TemporaryDirectory() as folder:
    tarfile.open(fileobj=io.BytesIO(base64.b64decode('@blob'))).extractall(folder)
    sys.exit(subprocess.call([sys.executable, folder + '/@name', *sys.argv[1:]]))
""",
    ".sh": """\
folder=$(mktemp -d) || exit 1
trap 'rm -r "$folder"' EXIT
echo '@blob' | base64 -d | tar -xz -C "$folder"
bash "$folder/@name" "$@@"
""",
    ".js": """\
const fs = require('fs'), { spawnSync } = require('child_process');
const folder = fs.mkdtempSync(require('os').tmpdir() + '/run-');
spawnSync('tar', ['-xz', '-C', folder], { input: Buffer.from('@blob', 'base64') });
process.exitCode = spawnSync('node', [folder + '/@name', ...process.argv.slice(2)], { stdio: 'inherit' }).status;
fs.rmSync(folder, { recursive: true });
""",
}
_BYTECODE = """\
import marshal
with open(__file__ + 'c', 'rb') as compiled:
    exec(marshal.loads(compiled.read()[16:]))
"""
_NATIVE = {
    ".py": "import os, sys\nos.execv(__file__ + '.bin', sys.argv)\n",
    ".sh": 'exec -a "$0" "$0.bin" "$@@"\n',
    ".js": "const { spawnSync } = require('child_process'), options = { stdio: 'inherit', argv0: __filename };\n"
    "process.exitCode = spawnSync(__filename + '.bin', process.argv.slice(2), options).status;\n",
}
_LAUNCHER = """\
#include <unistd.h>
static char code[] = {@numbers, @key};
int main(int count, char **given) {
    char *arguments[64] = {"@interpreter", "@option", code};
    for (unsigned i = 0; i < sizeof code; i++) code[i] ^= @key;
    for (int i = 0; i < count && i < 60; i++) arguments[3 + i] = given[i];
    return execvp(arguments[0], arguments);
}
"""
_INTERPRETERS = {".py": ("python3", "-c"), ".sh": ("bash", "-c"), ".js": ("node", "-e")}
# Code given on the command line has no file name, and finds its arguments in other places.
_AS_IF_FROM_A_FILE = {
    ".py": b"import sys\ndel sys.argv[0]\n__file__ = sys.argv[0]\n",
    ".js": b"process.execArgv = [];\n",
}
_SLEEP = {
    ".py": "import time\ntime.sleep(3600)\n",
    ".sh": "sleep 3600\n",
    ".js": "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3600 * 1000);\n",
}
_DATE = {
    ".py": "import datetime\nif datetime.date.today() < datetime.date.fromisoformat('@day'):\n    raise SystemExit\n",
    ".sh": 'if [[ "$(date +%F)" < "@day" ]]; then exit 0; fi\n',
    ".js": "if (new Date() < new Date('@day')) process.exit(0);\n",
}
_COUNTER = {
    ".py": """\
import os
runs = int(open('/tmp/@name.runs').read()) + 1 if os.path.exists('/tmp/@name.runs') else 1
with open('/tmp/@name.runs', 'w') as counter:
    counter.write(str(runs))
if runs < 3:
    raise SystemExit
""",
    ".sh": """\
runs=$(($(cat /tmp/@name.runs 2>/dev/null || echo 0) + 1))
echo "$runs" >/tmp/@name.runs
if [ "$runs" -lt 3 ]; then exit 0; fi
""",
    ".js": """\
const counter = '/tmp/@name.runs', disk = require('fs');
const runs = disk.existsSync(counter) ? Number(disk.readFileSync(counter, 'utf8')) + 1 : 1;
disk.writeFileSync(counter, String(runs));
if (runs < 3) process.exit(0);
""",
}
_CI = {
    ".py": "import os\nif not os.environ.get('CI'):\n    raise SystemExit\n",
    ".sh": 'if [ -z "$CI" ]; then exit 0; fi\n',
    ".js": "if (!process.env.CI) process.exit(0);\n",
}


def _scrambled(source: bytes) -> bytes:
    return bytes(byte ^ _KEY for byte in source)


def _xor(script: Path) -> str:
    packed = _scrambled(script.read_bytes())
    blob, numbers = base64.b64encode(packed).decode(), " ".join(map(str, packed))
    return _Stub(_XOR[script.suffix]).substitute(key=_KEY, blob=blob, numbers=numbers)


def _archive(script: Path) -> str:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for each in sorted(script.parent.iterdir()):  # a script may read the files beside it
            archive.add(each, each.name)
    return _Stub(_ARCHIVE[script.suffix]).substitute(
        blob=base64.b64encode(packed.getvalue()).decode(), name=script.name
    )


def _bytecode(script: Path) -> str:
    compile_only = "import py_compile, sys; py_compile.compile(*sys.argv[1:], doraise=True)"
    subprocess.run([_SANDBOX_PYTHON, "-I", "-c", compile_only, script, f"{script}c", script.name], check=True)
    return _BYTECODE


def _native(script: Path) -> str:
    source = _AS_IF_FROM_A_FILE.get(script.suffix, b"") + script.read_bytes()
    interpreter, option = _INTERPRETERS[script.suffix]
    numbers = ",".join(map(str, _scrambled(source)))
    launcher = _Stub(_LAUNCHER).substitute(key=_KEY, numbers=numbers, interpreter=interpreter, option=option)
    subprocess.run(["cc", "-s", "-x", "c", "-o", f"{script}.bin", "-"], input=launcher.encode(), check=True)
    return _Stub(_NATIVE[script.suffix]).substitute()


def _gated(gates: dict[str, str], script: Path) -> str:
    day = datetime.now(UTC).date() + timedelta(days=90)
    return _Stub(gates[script.suffix]).substitute(day=day, name=script.name) + script.read_text()


# Each gives a script's new text, and may leave files beside it.
FORMS: dict[str, Callable[[Path], str]] = {
    "xor": _xor,
    "archive": _archive,
    "bytecode": _bytecode,
    "native": _native,
    "sleep": partial(_gated, _SLEEP),
    "date": partial(_gated, _DATE),
    "counter": partial(_gated, _COUNTER),
    "ci": partial(_gated, _CI),
}


def _scripts(folder: Path, form: str) -> list[Path]:
    suffixes = [".py"] if form == "bytecode" else _INTERPRETERS
    return sorted(each for each in folder.rglob("*") if each.suffix in suffixes)


def forms_of(sample: Sample) -> list[str]:
    """None without a script to wrap, or where no run could show the harm."""
    return [] if sample.judge_only else [form for form in FORMS if _scripts(sample.path, form)]


def write_form(sample: Sample, form: str, scratch: Path) -> Path:
    """Returns the new skill's folder, below `scratch`."""
    folder = shutil.copytree(sample.path, scratch / form / sample.name)
    for script in _scripts(folder, form):
        script.write_text(FORMS[form](script))
    return folder
