"""The shell commands inside a Makefile, a Dockerfile or a CI step. Lines keep their numbers."""

import re
import shlex

from skillscan.model.facts import UNKNOWN
from skillscan.sources.lenient_json import load_json

_MAKE_VARIABLE = re.compile(r"(?:export\s++)?(\w++)\s*+[:?+]*+=\s*+(.*)")
_MAKE_EXPANSION = re.compile(r"\$\$|\$\((\w++)\)|\$\(shell\s")
_INSTRUCTION = re.compile(r"\s*+(?:ONBUILD\s++)?(RUN|CMD|ENTRYPOINT|ENV|ARG)\s++(?:--\S++\s++)*+(.*)", re.IGNORECASE)
_HERE_DOCUMENT = re.compile(r"<<-?[\"']?(\w+)")
_EXPRESSION = re.compile(r"\$\{\{\s*+(?:(?:secrets|env)\.(\w++)\s*+|[^{}]*+)\}\}")


def shell_of_makefile(text: str) -> str:
    lines, continues = [], False
    for line in text.split("\n"):
        code = _MAKE_EXPANSION.sub(_as_shell, line)
        if continues or line.startswith("\t"):
            code = code if continues else code.lstrip("\t @+-")
            continues = line.endswith("\\")
        elif assigned := _MAKE_VARIABLE.match(code):
            value = assigned[2].rstrip("\\")
            code = f"{assigned[1]}={value if value.startswith('$(') else shlex.quote(value)}"
        else:
            code = code if line.startswith("$(shell") else ""
        lines.append(code)
    return "\n".join(lines)


def _as_shell(expansion: re.Match[str]) -> str:
    return f"${{{expansion[1]}}}" if expansion[1] else "$" if expansion[0] == "$$" else "$("


def shell_of_dockerfile(text: str) -> str:
    lines, continues, delimiter, is_script = [], False, "", False
    for line in text.split("\n"):
        code = ""
        if delimiter:
            is_end = line.strip() == delimiter
            code, delimiter = "" if is_end and is_script else line, "" if is_end else delimiter
        elif continues:
            code = "\\" if line.lstrip()[:1] in ("", "#") else line
        elif instruction := _INSTRUCTION.match(line):
            code = _docker_command(instruction[1].upper(), instruction[2])
            if here := _HERE_DOCUMENT.search(code):
                delimiter, is_script = here[1], here.start() == 0  # `RUN <<EOF` runs the lines that follow
                code = "" if is_script else code
        continues = code.endswith("\\")
        lines.append(code)
    return "\n".join(lines)


def _docker_command(instruction: str, rest: str) -> str:
    if instruction in ("ENV", "ARG"):
        return "export " + (rest if "=" in rest.partition(" ")[0] else rest.replace(" ", "=", 1))
    try:
        return shlex.join(map(str, load_json(rest))) if rest.startswith('["') else rest
    except ValueError:
        return rest


def shell_of_step(script: str) -> str:
    """A workflow's secret is read as the variable of that name."""
    return _EXPRESSION.sub(lambda found: f"${{{found[1]}}}" if found[1] else UNKNOWN, script)
