"""A tool as its maker declares it, in whichever format."""

from dataclasses import dataclass, field
from typing import Literal

from skillscan.flows.described.documents import Json

MOST_TOOLS = 20_000
LONGEST_NAME = 200
LONGEST_DESCRIPTION = 2000


@dataclass(frozen=True, slots=True)
class Declared:
    name: str
    description: str
    takes: Json  # simplified schemas
    returns: Json
    origin: Literal["mcp", "openapi"] = "mcp"
    hints: dict[str, bool] = field(default_factory=dict)  # MCP's annotations
    method: str = ""
    route: str = ""
    permission: str = ""
