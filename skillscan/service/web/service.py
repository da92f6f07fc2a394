"""What every route works with."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from securesystemslib.signer import Signer  # type: ignore[attr-defined]
from sqlalchemy import Engine

from skillscan.service.store.queue import Queue
from skillscan.service.web.limits import Limits


@dataclass(frozen=True, slots=True)
class Service:
    engine: Engine
    queue: Queue
    limits: Limits
    signer: Signer | None


async def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(service_of)]
