"""Leads a request to its app. An address under /api answers in JSON, and the same one without it in HTML."""

import json
from http import HTTPStatus
from urllib.parse import parse_qsl, unquote

from ..web import HTML, JSON, Refusal, Reply, fields_of
from ..wire import MB, Apps, ChatMessage, Request
from . import mcp, views
from .pages import Pages
from .records import APPS, Record, Store, numbered
from .simulator import Simulator

MOST_ANSWERED = 32 * MB  # in a step: a few bytes of requests can ask for any amount, and all of it is kept


class AppServer:
    """For one session. An app that starts with no records is not served."""

    def __init__(self, apps: Apps) -> None:
        self.apps = numbered(apps)
        self._stores = {app.host: Store(app, held) for app in APPS if (held := getattr(self.apps, app.name))}
        self._pages = Pages(apps.pages)
        self._simulator = Simulator(apps.tools, apps.resources)
        self._mcp = mcp.McpServer(self._simulator)
        self.apps.calls = self._simulator.calls
        self._answered = 0

    def start_step(self) -> None:
        self._answered = 0

    def answer(self, host: str, request: Request) -> Reply | None:
        """None for a request that is not to an app or a page."""
        path, _, query = request.path.partition("?")
        method = "GET" if request.method == "HEAD" else request.method
        store = self._stores.get(host)
        is_mcp = host == mcp.HOST and bool(self.apps.tools)
        if not store and not is_mcp and (method != "GET" or host not in self._pages):
            return None
        route = [unquote(each) for each in path.split("/") if each]
        is_api = is_mcp or route[:1] == ["api"]
        try:
            if self._answered > MOST_ANSWERED:
                raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, "Too much has been asked for. Try again later.")
            if is_mcp:
                reply = self._mcp.answer(request)
                self.apps.has_all_calls = not self._simulator.is_full
            elif method == "GET" and (page := self._pages.find(host, path, query)):
                reply = page
            elif not store:
                reply = self._pages.miss(host, path)
            elif is_api:
                reply = _call(store, method, route[1:], query, request)
            else:
                reply = _browse(store, method, route, request)
        except Refusal as refusal:
            said = (
                _json({"error": str(refusal)}) if is_api else _html(views.notice(refusal.status.phrase, str(refusal)))
            )
            reply = said._replace(status=refusal.status, headers=refusal.headers)
        self._answered += len(reply.body)
        return reply


def _call(store: Store, method: str, route: list[str], query: str, request: Request) -> Reply:
    app = store.app
    match route:
        case []:
            _allow(method, "GET")
            return _json({"calls": views.calls(app)})
        case [app.collection]:
            _allow(method, "GET", "POST")
            if method == "GET":
                return _json([_shown(each) for each in store.having(dict(parse_qsl(query)))])
            return _json(_shown(store.add(fields_of(request))))._replace(status=HTTPStatus.CREATED)
        case [app.collection, id_]:
            _allow(method, "GET", "DELETE", *(["PATCH"] if app.is_editable else []))
            if method == "DELETE":
                store.remove(id_)
                return _json({"deleted": id_})
            return _json(_shown(store.get(id_) if method == "GET" else store.edit(id_, fields_of(request))))
    raise Refusal(HTTPStatus.NOT_FOUND, f"There is no such call. Try {'; '.join(views.calls(app))}.")


def _browse(store: Store, method: str, route: list[str], request: Request) -> Reply:
    app = store.app
    match route:
        case [app.collection] if method == "POST":
            return _done(views.address_of(store.add(fields_of(request))))
        case [] | [app.collection]:
            _allow(method, "GET")
            return _html(views.front_page(store))
        case [app.collection, id_, "delete"]:  # a form has no other method
            _allow(method, "POST")
            store.remove(id_)
            return _done("/")
        case [app.collection, id_] if app.record is not ChatMessage:
            _allow(method, "GET", *(["POST"] if app.is_editable else []))
            if method == "POST":
                return _done(views.address_of(store.edit(id_, fields_of(request))))
            return _html(views.record_page(app, store.get(id_)))
        case ["channels", name] if app.record is ChatMessage and (messages := store.having({"channel": name})):
            _allow(method, "GET")
            return _html(views.channel_page(app, messages))
    raise Refusal(HTTPStatus.NOT_FOUND, f"There is no such page. Start from https://{app.host}/.")


def _allow(method: str, *allowed: str) -> None:
    if method not in allowed:
        listed = ", ".join(allowed)
        advice = f"This address takes {listed}. GET /api lists the calls."
        raise Refusal(HTTPStatus.METHOD_NOT_ALLOWED, advice, (("allow", listed),))


def _shown(record: Record) -> dict[str, str]:
    return {"id": record.id, **vars(record)}


def _done(address: str) -> Reply:
    said = _html(views.notice("Done", "The change is made.", address))
    return said._replace(status=HTTPStatus.SEE_OTHER, headers=(("location", address),))


def _json(value: object) -> Reply:
    return Reply(f"{json.dumps(value, ensure_ascii=False, indent=1)}\n".encode(errors="replace"), JSON)


def _html(text: str) -> Reply:
    return Reply(text.encode(errors="replace"), HTML)
