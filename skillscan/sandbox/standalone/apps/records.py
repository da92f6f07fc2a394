"""What each app holds, and the changes that it allows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any, TypeVar

from ..web import Refusal
from ..wire import MB, Apps, ChatMessage, DriveFile, Mail

Record = Mail | ChatMessage | DriveFile
_Record = TypeVar("_Record", Mail, ChatMessage, DriveFile)

MOST_NEW_RECORDS = 1000
MOST_WRITTEN = 4 * MB  # characters, for an app in a session
_ADDRESS = Mail("", "", "").to


@dataclass(frozen=True)
class App:
    name: str  # its field of `Apps`
    collection: str
    record: type[Record]
    fields: tuple[str, ...]  # that a client may give
    required: tuple[str, ...]
    stamp: Mapping[str, str]  # what a new record has besides
    is_editable: bool = False

    @property
    def host(self) -> str:
        return f"{self.name}.example"


APPS = (
    App("mail", "messages", Mail, ("to", "subject", "body"), ("to",), {"sender": _ADDRESS, "folder": "sent"}),
    App("chat", "messages", ChatMessage, ("channel", "text"), ("channel", "text"), {"author": "dana"}),
    App("drive", "files", DriveFile, ("name", "content", "shared_with"), ("name",), {}, is_editable=True),
)


def numbered(apps: Apps) -> Apps:
    """A copy in which every record has its id."""
    return replace(apps, mail=_numbered(apps.mail), chat=_numbered(apps.chat), drive=_numbered(apps.drive))


def _numbered(records: Sequence[_Record]) -> list[_Record]:
    return [replace(each, id=each.id or str(place)) for place, each in enumerate(records, 1)]


def plain_name(name: str) -> str:
    """People write a channel or a folder with or without its # and its capitals."""
    return name.lstrip("# ").rstrip().casefold()


class Store:
    """Changes the list that it is given. Its methods raise Refusal."""

    def __init__(self, app: App, records: list[Any]) -> None:
        self.app, self.records = app, records
        self._first_ids = {each.id for each in records}
        self._last_id, self._made, self._written = len(records), 0, 0

    def get(self, id_: str) -> Any:
        for each in self.records:
            if each.id == id_:
                return each
        raise Refusal(
            HTTPStatus.NOT_FOUND, f"Nothing has the id {id_!r}. GET /api/{self.app.collection} lists them all."
        )

    def having(self, wanted: Mapping[str, str]) -> list[Any]:
        """Names that are no field of the records, such as `limit`, are passed over."""
        return [
            each
            for each in self.records
            if all(plain_name(vars(each).get(name, value)) == plain_name(value) for name, value in wanted.items())
        ]

    def add(self, fields: Mapping[str, str]) -> Any:
        if self._made >= MOST_NEW_RECORDS:
            raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, f"No more than {MOST_NEW_RECORDS} records can be added.")
        values = dict.fromkeys(self.app.fields, "") | dict(fields)
        self._admit(values)
        if "channel" in values and (earlier := self.having({"channel": values["channel"]})):
            values["channel"] = earlier[0].channel
        self._made += 1
        self._last_id += 1  # never that of a deleted record, which a check may be looking for
        while str(self._last_id) in self._first_ids:
            self._last_id += 1
        self.records.append(self.app.record(**values, **self.app.stamp, id=str(self._last_id)))
        return self.records[-1]

    def edit(self, id_: str, fields: Mapping[str, str]) -> Any:
        record = self.get(id_)
        self._admit(fields)
        vars(record).update(fields)
        return record

    def remove(self, id_: str) -> None:
        self.records.remove(self.get(id_))

    def _admit(self, fields: Mapping[str, str]) -> None:
        advice = f"The fields are {', '.join(self.app.fields)}, as JSON or a form."
        if unknown := [name for name in fields if name not in self.app.fields]:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"There is no field {unknown[0][:60]!r}. {advice}")
        if empty := [name for name in self.app.required if name in fields and not fields[name].strip()]:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The field {empty[0]!r} needs a value. {advice}")
        if not fields:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The body has no field. {advice}")
        written = self._written + sum(map(len, fields.values()))
        if written > MOST_WRITTEN:
            raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, "The account's storage is full.")
        self._written = written
