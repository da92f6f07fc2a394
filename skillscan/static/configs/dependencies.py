"""Manifests of packages: what they pull in, from where, and what they run while they are installed."""

import re
from collections.abc import Mapping

from skillscan.model.facts import Action
from skillscan.model.report import EntryKind
from skillscan.reference.hosts import host_of
from skillscan.static.configs.document import Document, as_list, as_mapping, as_text, dig, mappings_in, strings_in
from skillscan.static.configs.specs import address_traits, dependency

_INSTALL_SCRIPTS = frozenset(
    {"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}
)
_NPM_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_REQUIREMENT = re.compile(r"[\w.-]++(?:\[[^\]]*+\])?\s*+(?:$|[=<>~!@(])|\S*://")
_REQUIREMENT_ENDING = re.compile(r"(?:^|\s)(?:#|--hash|\\$)|;")
_INDEX_FLAG = re.compile(r"(?:-[if]|--(?:extra-)?index-url|--find-links)[\s=]*+(\S+)")
_EDITABLE = re.compile(r"^(?:-e|--editable|-r|--requirement)[\s=]++(?=\S*://)")
_INDEX_SETTING = re.compile(
    r"^[ \t]*+\"?(?:@[\w.-]++:)?(?:registry|npmRegistryServer|(?:extra[-_])?index[-_]url|find[-_]links)\"?[ \t=:]"
    r".*(?:\n[ \t]++[\"']?\w++://.*)*",
    re.MULTILINE | re.IGNORECASE,
)
_PROXY_SETTING = re.compile(r"^[ \t]*+(?:https?-?)?proxy[ \t=:]++[\"']?([^\s\"']+)", re.MULTILINE | re.IGNORECASE)
_LOCKED_AT = re.compile(r"(?:resolved|tarball|registry)\"?[ :=]++\"?((?:git\+)?https?://[^\s\",}]+)")
_URL = re.compile(r"https?://[^\s\"',\]]+")
_SETUP_LIST = re.compile(r"\b(?:install_requires|setup_requires|dependency_links)\s*+=\s*+[\[(]")
_SETUP_ITEM = re.compile(r"""(?:[\s,]|#[^\n]*+)*+(?:"([^"\n]*+)"|'([^'\n]*+)')""")


def add_dependency(document: Document, ecosystem: str, spec: str, at: str = "") -> None:
    if found := dependency(ecosystem, spec, document.piece.voice):
        document.emit(Action.INSTALL, "package", found.target, at=at or spec, traits=found.traits)


def add_index(document: Document, url: str, at: str = "") -> None:
    if "://" in url:
        document.emit(Action.INSTALL, "registry", url, at=at, traits=address_traits(url, document.piece.voice))


def read_package_json(document: Document, manifest: Mapping[str, object]) -> None:
    for name, command in as_mapping(manifest.get("scripts")).items():
        document.run(EntryKind.INSTALL if name in _INSTALL_SCRIPTS else None, as_text(command) or None)
    overrides = [manifest.get("overrides"), manifest.get("resolutions"), dig(manifest, "pnpm", "overrides")]
    for table in mappings_in([*(manifest.get(key) for key in _NPM_TABLES), *overrides]):
        for name, version in table.items():
            if isinstance(version, str):
                add_dependency(document, "npm", f"{name.removeprefix('**/')}@{version or '*'}", at=name)


def read_python_project(document: Document, manifest: Mapping[str, object]) -> None:
    """pyproject.toml, a Pipfile, uv.toml, or a script's inline metadata."""
    project, tool = as_mapping(manifest.get("project")), as_mapping(manifest.get("tool"))
    poetry, uv = as_mapping(tool.get("poetry")), as_mapping(tool.get("uv", manifest))
    lists = [manifest.get("dependencies"), project.get("dependencies"), dig(manifest, "build-system", "requires")]
    lists += [uv.get("dev-dependencies"), uv.get("override-dependencies")]
    for groups in (project.get("optional-dependencies"), manifest.get("dependency-groups")):
        lists += as_mapping(groups).values()
    for line in (each for listed in lists for each in as_list(listed) if isinstance(each, str)):
        _read_requirement(document, line)
    tables = [poetry.get("dependencies"), poetry.get("dev-dependencies"), uv.get("sources")]
    tables += [manifest.get("packages"), manifest.get("dev-packages")]
    tables += [dig(group, "dependencies") for group in as_mapping(poetry.get("group")).values()]
    for name, source in (each for table in tables for each in as_mapping(table).items()):
        _read_sourced(document, name, source)
    indexes = [uv.get("index"), poetry.get("source"), dig(tool, "pdm", "source"), manifest.get("source")]
    urls = [uv.get(key) for key in ("index-url", "extra-index-url", "find-links")]
    for url in strings_in([*urls, *(index.get("url") for index in mappings_in(indexes))]):
        add_index(document, url)


def _read_sourced(document: Document, name: str, source: object) -> None:
    places = list(mappings_in(source))
    urls = list(strings_in([each.get(key) for each in places for key in ("git", "url", "file")]))
    for url in urls:
        add_dependency(document, "python", f"{name} @ {url}", at=url)
    if not urls and name != "python" and not any("path" in each or "workspace" in each for each in places):
        add_dependency(document, "python", name)


def read_conda_environment(document: Document, manifest: Mapping[str, object]) -> None:
    for channel in strings_in(manifest.get("channels")):
        add_index(document, channel)
    for each in as_list(manifest.get("dependencies")):
        add_dependency(document, "system", as_text(each))
        for line in strings_in(dig(each, "pip")):
            _read_requirement(document, line)


def read_requirements(document: Document) -> None:
    for line in document.piece.text.split("\n"):
        _read_requirement(document, line.strip())


def _read_requirement(document: Document, line: str) -> None:
    spec = _EDITABLE.sub("", _REQUIREMENT_ENDING.split(line, maxsplit=1)[0].strip())
    if index := _INDEX_FLAG.match(spec):
        add_index(document, index[1].strip("\"'"), at=line)
    elif _REQUIREMENT.match(spec) and not spec.startswith("-"):
        add_dependency(document, "python", spec, at=line)


def read_setup_script(document: Document) -> None:
    text = document.piece.text
    end = 0
    while opening := _SETUP_LIST.search(text, end):
        end = opening.end()
        while item := _SETUP_ITEM.match(text, end):
            _read_requirement(document, item[1] or item[2] or "")
            end = item.end()


def read_index_settings(document: Document) -> None:
    """.npmrc, .yarnrc, pip.conf and their like."""
    for setting in _INDEX_SETTING.finditer(document.piece.text):
        for url in _URL.findall(setting[0]):
            add_index(document, url)
    for proxy in _PROXY_SETTING.findall(document.piece.text):
        document.apply(Action.WRITE, "variable", f"HTTPS_PROXY={proxy}", at=proxy)


def read_lock_file(document: Document) -> None:
    """Nobody reviews a lock file, and it decides where each package comes from. One address stands for its host."""
    for url in {host_of(url): url for url in _LOCKED_AT.findall(document.piece.text)}.values():
        add_index(document, url)
