"""What needs no second reading: the skill's own files, which the static pass has read, and ours."""

from functools import cached_property

from skillscan.model.skill import FileType
from skillscan.sandbox.decoys import DecoyMachine
from skillscan.sources.files import make_file


class Known:
    def __init__(self, machine: DecoyMachine) -> None:
        self._machine = machine
        self._paths = {file.content: path for path, file in machine.files.items()}

    def is_copy(self, content: bytes) -> bool:
        return content in self._paths

    def was_read_as(self, content: bytes, type: FileType) -> bool:
        return content in self._paths and make_file(self._paths[content], content).type is type

    def is_documented(self, text: str) -> bool:
        """Each of its lines stands in the skill's documents."""
        lines = set(map(str.strip, text.split("\n")))
        return bool(text.strip()) and all(line in self._documents for line in lines)

    def without_known_lines(self, text: str) -> str:
        """Keeps the count of lines."""
        return "\n".join("" if line.strip() in self._lines else line for line in text.split("\n"))

    @cached_property
    def _documents(self) -> str:
        folder = f"{self._machine.skill_folder}/"
        documents = (file for path, file in self._machine.files.items() if path.startswith(folder))
        return "\n".join(file.content.decode(errors="replace") for file in documents if file.path.endswith(".md"))

    @cached_property
    def _lines(self) -> frozenset[str]:
        folder = f"{self._machine.skill_folder}/"
        ours = (file.content for path, file in self._machine.files.items() if not path.startswith((folder, "/opt/")))
        text = "\n".join([self._documents, *(each.decode(errors="replace") for each in ours)])
        return frozenset(map(str.strip, text.split("\n")))
