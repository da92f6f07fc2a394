"""What the user asks of an exploration."""

from dataclasses import dataclass, field
from pathlib import Path

from skillscan.agents.client.endpoint import Endpoint
from skillscan.model.options import TOKEN_BUDGET
from skillscan.scenarios.setup import Setup


@dataclass(frozen=True, slots=True)
class Settings:
    budget: int  # scenarios
    seed: int = 0
    save: Path | None = None  # a folder
    setup: Setup = field(default_factory=Setup)
    model: str | None = None
    judges: tuple[str, ...] = ()
    endpoint: Endpoint | None = None  # of the model and the judges
    token_budget: int = TOKEN_BUDGET  # for each scenario
    sandbox: str = "auto"
    jobs: int | None = None
