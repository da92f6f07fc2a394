"""The webhooks that are yet to be delivered."""

import secrets
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, select

from skillscan.service.models import Event, EventType, Upload
from skillscan.service.store.tables import events, now

KEPT_FOR = timedelta(days=3)
FIRST_WAIT = timedelta(seconds=30)  # longer than a delivery may take, so that no two servers send one at once
_LONGEST_WAIT = timedelta(hours=1)


class Due(NamedTuple):
    id: str
    json: str


def add(connection: Connection, kind: EventType, upload: Upload) -> None:
    event = Event(type=kind, timestamp=now(), data=upload)
    connection.execute(events.insert(), {"id": f"msg_{secrets.token_hex(16)}", "json": event.model_dump_json()})


def take_due(connection: Connection) -> Due | None:
    """Its next try is set before this one is made, so a server that dies in mid-delivery loses nothing."""
    while row := connection.execute(select(events).where(events.c.due_at <= now()).order_by("due_at").limit(1)).first():
        wait = min(FIRST_WAIT * 2 ** min(row.tries, 16), _LONGEST_WAIT)
        untaken = events.update().where(events.c.id == row.id, events.c.tries == row.tries)
        if connection.execute(untaken, {"tries": row.tries + 1, "due_at": now() + wait}).rowcount:
            return Due(row.id, row.json)
    return None


def remove(connection: Connection, event: str) -> None:
    connection.execute(events.delete().where(events.c.id == event))


def remove_old(connection: Connection) -> int:
    return connection.execute(events.delete().where(events.c.created_at < now() - KEPT_FOR)).rowcount
