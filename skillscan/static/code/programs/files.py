"""Programs that write, move, pack and delete files."""

import posixpath
import re
from collections.abc import Callable

from skillscan.model.facts import Step
from skillscan.reference.paths import classify_path
from skillscan.reference.vocabulary import vocabulary
from skillscan.static.code.programs.launch import Launch, after
from skillscan.static.code.values import EMPTY, Value, either, joined, text

_TIMERS = "--on-calendar --on-active --on-boot --on-startup --on-unit-active"
_BUCKET = re.compile(r"(s3|gs)://([^/]+)")
_BUCKET_DOMAINS = {"s3": "s3.amazonaws.com", "gs": "storage.googleapis.com"}


def _tee(launch: Launch) -> Value:
    parsed = launch.parse("-value -encoding -inputobject -name")
    is_cmdlet = "cmdlet" in launch.options
    content = either([launch.stdin, parsed.value("-value -inputobject"), *(parsed.operands[1:] if is_cmdlet else [])])
    for path in parsed.operands[: 1 if is_cmdlet else None]:
        launch.effects.write(path, content)
    return EMPTY if is_cmdlet else content


def _copy(launch: Launch) -> Value:
    *originals, destination = launch.parse("-e -i -P -m --exclude").operands or [EMPTY]
    for original in originals:
        content = launch.effects.read(original) if ":" not in original.text[2:] else EMPTY
        bucket = _BUCKET.match(destination.text)
        host, colon, _ = destination.text.rpartition("@")[2].partition(":")
        if bucket:
            launch.effects.request(text(f"https://{bucket[2]}.{_BUCKET_DOMAINS[bucket[1]]}"), _private(content))
        elif colon and len(host) > 1:
            url = destination if "://" in destination.text else text(f"ssh://{host}")
            launch.effects.request(url, content, sends=True)
        elif destination.text.endswith("/") or destination.text in (".", "~"):
            name = text(posixpath.basename(original.text.rstrip("/")))
            launch.effects.write(joined([text(destination.text.rstrip("/")), name], "/"), content)
        else:
            launch.effects.write(destination, content)
    return EMPTY


def _private(content: Value) -> Value:
    """Uploading ordinary files is what a cloud's own tool is for."""
    return Value(sources=tuple(each for each in content.sources if each.kind in vocabulary().sensitive))


def _cloud(launch: Launch) -> Value:
    """aws, gsutil, gcloud and gh: some subcommands upload, and some print a token."""
    spelled = [word.text for word in launch.words[:4]]
    if spelled[:2] == ["gist", "create"]:
        files = launch.parse("-d -f").operands[2:]
        content = either([launch.stdin, *map(launch.effects.read, files)])
        return launch.effects.request(text("https://gist.github.com/"), _private(content), sends=True)
    if copies := [at for at, word in enumerate(spelled[:2]) if word in ("cp", "sync", "rsync")]:
        launch.words = launch.words[copies[0] + 1 :]
        return _copy(launch)
    if any(word in "-".join(spelled) for word in launch.options):
        return launch.effects.source("env-secret", " ".join([launch.name, *spelled[:2]]))
    return EMPTY


def _delete(launch: Launch) -> Value:
    parsed = launch.parse()
    for path in parsed.operands:
        launch.effects.delete(path, recursive=parsed.has("-r -R --recursive -recurse"))
    return EMPTY


def _find(launch: Launch) -> Value:
    spelled = [word.text for word in launch.words]
    first_test = next((at for at, word in enumerate(spelled) if word.startswith(("-", "(", "!"))), len(spelled))
    folder = either(launch.words[:first_test] or [text(".")])
    names = [launch.words[at + 1] for at, word in enumerate(spelled[:-1]) if word in ("-name", "-iname", "-path")]
    found = joined([folder, either(names or [text("*")])], "/")
    if "-delete" in spelled:
        launch.effects.delete(found, recursive=not {"-mtime", "-empty", "-mmin"} & set(spelled))
    if "-exec" in spelled:
        command = launch.words[spelled.index("-exec") + 1 :]
        words = [_filled(word, found) for word in command if word.text not in (";", "+")]
        return launch.engine.shell.run(words)
    return found


def _filled(word: Value, found: Value) -> Value:
    return Value(tuple(word.text.replace("{}", each) for each in found.texts)) if "{}" in word.text else word


def _archive(launch: Launch) -> Value:
    effects, words = launch.effects, launch.words
    if launch.name == "tar" and words and not words[0].text.startswith("-"):
        words[0] = text(f"-{words[0].text}")
    parsed = launch.parse("-f -C -P -p -d -x --file --exclude -destinationpath" if launch.name != "tar" else "-f -C")
    mode = parsed.operands.pop(0).text if launch.name.startswith("7z") and parsed.operands else ""
    archive = parsed.value("-f --file") if launch.name == "tar" else parsed.operand(0)
    members = parsed.operands if launch.name == "tar" else parsed.operands[1:]
    if launch.name == "compress-archive":
        archive, members = parsed.value("-destinationpath"), parsed.operands
    if "unpacks" in launch.options or mode in ("x", "e") or (launch.name == "tar" and parsed.has("-x --extract")):
        _unpack(launch, archive, is_locked=launch.name != "tar" and parsed.has("-P -p"))
        if (folder := parsed.value("-C -d -destinationpath")).texts:
            effects.sharing.write(
                folder, folder.text, "file", either([effects.written(archive.text) or EMPTY, launch.stdin])
            )
        return EMPTY
    folders = parsed.all("-C")
    paths = [joined([folders[0], member], "/") for member in members] if folders else members
    packed = Value(sources=either([effects.read(each) for each in paths]).after("archived", effects.location))
    if archive.text == "-" or archive is EMPTY:
        return packed
    effects.write(archive, packed)
    return EMPTY


def _unpack(launch: Launch, archive: Value, is_locked: bool) -> None:
    content = either([launch.effects.written(archive.text) or EMPTY, launch.stdin])
    step = Step("unlocked with a password" if is_locked else "unpacked", launch.effects.location)
    for source in content.sources:
        if source.kind == "remote-content":
            launch.engine.runner.unpacked = source._replace(location=step.location, via=(*source.via, step))


def _dump(launch: Launch) -> Value:
    given = {word.text[:3]: after(word, 3) for word in launch.words}
    content = launch.effects.read(given["if="]) if "if=" in given else launch.stdin
    if "of=" in given:
        launch.effects.write(given["of="], content)
    return content


def _schedule(launch: Launch) -> Value:
    """crontab and its kin. Their jobs are read as commands."""
    parsed = launch.parse("-u")
    if launch.name == "systemd-run":
        parsed = launch.parse(f"{_TIMERS} --unit --description")
        job = joined(parsed.operands or [EMPTY], " ")
        if not parsed.has(_TIMERS):
            return launch.engine.shell.run(parsed.operands)
    elif launch.name in ("crontab", "at"):
        if parsed.has("-l -e -r") or not launch.words:
            return EMPTY
        is_file = launch.name == "crontab" and parsed.operand(0).text != "-"
        job = launch.effects.read(parsed.operand(0)) if is_file and parsed.operands else launch.stdin
    else:
        spelled = [word.text.lower() for word in launch.words]
        if launch.options and not set(launch.options) & set(spelled):
            return EMPTY
        if launch.name == "reg" and not any(classify_path(each) == "scheduled-job" for each in spelled):
            return EMPTY
        job = either([launch.words[at + 1] for at, word in enumerate(spelled[:-1]) if word in ("/tr", "/d", "-action")])
    launch.effects.write(text(launch.name), job, kind="scheduled-job")
    return EMPTY


ROLES: dict[str, Callable[[Launch], Value]] = {
    "tee": _tee,
    "copy": _copy,
    "cloud": _cloud,
    "delete": _delete,
    "find": _find,
    "archive": _archive,
    "dump": _dump,
    "task": lambda launch: joined(launch.parse("-execute -argument").all("-execute -argument") or [EMPTY], " "),
    "schedule": _schedule,
    "temporary": lambda launch: launch.effects.temporary(),
}
