"""Puts jobs on DBOS's queue. Its tables are in our database, so a job is committed with the rows that it is about."""

from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions
from sqlalchemy import Connection, Engine

APPLICATION = "skillscan"
QUEUE = "scans"
# DBOS hands a job only to workers of its version. Ours name a row and hold nothing else, so any release can take any.
VERSION = "1"
SCAN, SPREAD = "scan", "spread"

_UPLOAD_PRIORITY, _RESCAN_PRIORITY = 1, 2  # the lowest goes first


class Queue:
    def __init__(self, engine: Engine) -> None:
        serializer = DBOSPortableJSONSerializer()  # the default is pickle
        self._client = DBOSClient(system_database_engine=engine, serializer=serializer, application_name=APPLICATION)

    def add_scan(self, connection: Connection, scan: int, *, is_rescan: bool = False) -> None:
        self._add(connection, SCAN, scan, _RESCAN_PRIORITY if is_rescan else _UPLOAD_PRIORITY)

    def add_rescan(self, connection: Connection, rescan: int) -> None:
        """A worker then queues its scans, which may be too many for one request."""
        self._add(connection, SPREAD, rescan, _RESCAN_PRIORITY)

    def _add(self, connection: Connection, workflow: str, row: int, priority: int) -> None:
        options = EnqueueOptions(
            queue_name=QUEUE,
            workflow_name=workflow,
            workflow_id=f"{workflow}-{row}",  # so a job that is added twice is there once
            app_version=VERSION,
            priority=priority,
        )
        self._client.enqueue_in_transaction(connection, options, row)
