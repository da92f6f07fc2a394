"""JSON as people write it: with comments, trailing commas, or as JSON5."""

import json
import re
from typing import Any

from skillscan.sources import limits
from skillscan.sources.decoding import without_surrogates

# Strings are matched only to be kept. An unclosed one, or an unclosed comment, takes the rest: no backtracking.
_STRING = r"""("(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?)"""
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])", re.DOTALL)


def load_json(text: str, *, scalars_as_text: bool = False) -> Any:
    """Raises ValueError if it is hopeless."""
    try:
        return plain_data(_parse(text), scalars_as_text=scalars_as_text)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def plain_data(value: Any, *, scalars_as_text: bool = False, depth: int = 0) -> Any:
    """Safe to walk and to print. What lies too deep is cut off, so that it does not cost the rest."""
    if isinstance(value, str):
        return without_surrogates(value)
    if not isinstance(value, dict | list):
        return json.dumps(value) if scalars_as_text else value
    if depth >= limits.MAX_DATA_DEPTH:
        return ""
    if isinstance(value, list):
        return [plain_data(each, scalars_as_text=scalars_as_text, depth=depth + 1) for each in value]
    return {
        without_surrogates(key): plain_data(each, scalars_as_text=scalars_as_text, depth=depth + 1)
        for key, each in value.items()
    }


def _parse(text: str) -> Any:
    try:
        return _parse_strictly(text)
    except ValueError:
        text = _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))
    try:
        return _parse_strictly(text)
    except ValueError:
        if len(text) > limits.MAX_JSON5_CHARS:
            raise
    import json5

    return json5.loads(text)


def _parse_strictly(text: str) -> Any:
    # Python refuses very long integers, which other parsers accept.
    return json.loads(text, strict=False, parse_int=lambda digits: int(digits) if len(digits) < 100 else digits)
