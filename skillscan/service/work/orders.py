"""What a crew tells each worker that it starts. They come on its standard input, so no password is in an argument."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL

from skillscan.pipeline import Setup
from skillscan.service.models import Worker


@dataclass(frozen=True, slots=True)
class Orders:
    worker: Worker
    database: URL
    setup: Setup  # read once by the crew, so a worker that is replaced still has the same rules
    lease_seconds: int
    folder: Path  # its own, for the bundle in hand
    shared_folder: Path  # the crew's, for the limit on requests to a model
