"""The text of the published JSON Schemas."""

import json
from typing import Any

from pydantic import BaseModel


def input_schema(model: type[BaseModel]) -> str:
    return _text(model.model_json_schema())


def output_schema(model: type[BaseModel]) -> str:
    described = model.model_json_schema(mode="serialization")
    for each in (described, *described["$defs"].values()):
        if "properties" in each:
            each["required"] = list(each["properties"])  # a field that has a default is written all the same
    return _text(described)


def _text(described: dict[str, Any]) -> str:
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2) + "\n"
