"""Where agent clients keep what they load. registry/clients.yaml explains the fields."""

from functools import cache

from pydantic import BaseModel, ConfigDict

from skillscan.data import REGISTRY, load_yaml


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Folders(_Strict):
    skills: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    workspaces: tuple[str, ...] = ()


class Settings(Folders):
    files: tuple[str, ...] = ()


class Client(Folders):
    homes: tuple[str, ...]
    own: str = ""
    settings: Settings = Settings()


class Locations(_Strict):
    workspace: tuple[str, ...]
    project: tuple[str, ...]
    clients: dict[str, Client]

    def within(self, dot_folder: str) -> tuple[str, ...]:
        """The persistent files of a client's own folder, such as `.claude`, from there."""
        prefix = f"{dot_folder}/"
        return tuple(each.removeprefix(prefix) for each in self.workspace if each.startswith(prefix))


@cache
def locations() -> Locations:
    return Locations(**load_yaml(REGISTRY / "clients.yaml"))
