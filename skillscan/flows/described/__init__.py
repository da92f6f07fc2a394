"""Tools that are known by their descriptions: those of MCP servers, of OpenAPI files, and of our own tools file.

`files` and `server` get each tool as it is `declared`, and `inference` turns that into a Tool.
"""

from skillscan.flows.described.files import is_description, read_description
from skillscan.flows.described.refinement import refine
from skillscan.flows.described.server import list_server
from skillscan.flows.described.toolbox import to_yaml

__all__ = ["is_description", "list_server", "read_description", "refine", "to_yaml"]
