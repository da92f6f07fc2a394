"""Tools that are known by their descriptions: those of MCP servers, of OpenAPI files, and of our own tools file."""

from skillscan.flows.described.files import is_description, is_tools_file, read_tools
from skillscan.flows.described.refinement import refine
from skillscan.flows.described.server import list_server
from skillscan.flows.described.toolbox import to_yaml

__all__ = ["is_description", "is_tools_file", "list_server", "read_tools", "refine", "to_yaml"]
