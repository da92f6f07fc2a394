"""A skill's JSON, YAML and TOML files as plain data."""

from skillscan.model.skill import FileType, SkillFile
from skillscan.sources.lenient_json import load_json, plain_data
from skillscan.sources.plain_yaml import YamlError, load_documents
from skillscan.sources.yaml_repair import load_mapping


def parse_structured(file: SkillFile) -> object | None:
    """None if it is hopeless, or of another type. YAML's scalars stay strings; several documents give a list."""
    if file.text is None:
        return None
    try:
        match file.type:
            case FileType.JSON | FileType.NOTEBOOK:
                parsed: object = load_json(file.text)
                return parsed
            case FileType.YAML:
                return _load_yaml(file.text)
            case FileType.TOML:
                return _load_toml(file.text)
    except (ValueError, RecursionError):
        return None
    return None


def _load_yaml(text: str) -> object | None:
    try:
        values = [each.value for each in load_documents(text) if each.value != ""]
    except YamlError:
        return load_mapping(text).value or None
    return values[0] if len(values) == 1 else values or None


def _load_toml(text: str) -> object:
    import tomllib

    parsed: object = plain_data(tomllib.loads(text))
    return parsed
