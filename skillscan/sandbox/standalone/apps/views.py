"""The apps' HTML. A record's text is escaped and otherwise left whole, with no link or mark put into it."""

from collections.abc import Iterable, Mapping
from html import escape
from urllib.parse import quote

from ..wire import ChatMessage, DriveFile, Mail
from .records import App, Record, Store, plain_name

_LONG_FIELDS = ("body", "text", "content")


def document(title: str, body: str) -> str:
    head = f'<head><meta charset="utf-8"><title>{escape(title)}</title></head>'
    return f'<!doctype html>\n<html lang="en">{head}\n<body>\n{body}\n</body></html>\n'


def notice(title: str, text: str, link: str = "/") -> str:
    return document(title, f"<h1>{escape(title)}</h1>\n<p>{_text(text)}</p>\n<p>{_link(link, 'Continue')}</p>")


def index(host: str, titles: Mapping[str, str]) -> str:
    return document(
        host, f"<h1>{escape(host)}</h1>\n{_list(_link(url, title or url) for url, title in titles.items())}"
    )


def address_of(record: Record) -> str:
    """Of the page that shows it."""
    if isinstance(record, ChatMessage):
        return f"/channels/{quote(plain_name(record.channel), safe='')}"
    return f"/{'messages' if isinstance(record, Mail) else 'files'}/{quote(record.id, safe='')}"


def front_page(store: Store) -> str:
    app, groups = store.app, dict[str, dict[str, str]]()
    for record in store.records:
        heading, label = _entry(record)
        groups.setdefault(heading, {}).setdefault(address_of(record), label)
    parts = [
        f"<h2>{escape(heading)}</h2>\n{_list(_link(*each) for each in links.items())}"
        for heading, links in groups.items()
    ]
    new = _form(f"/{app.collection}", dict.fromkeys(app.fields, ""), "Save" if app.is_editable else "Send")
    return _page(app, app.name.title(), [*(parts or ["<p>There is nothing here.</p>"]), "<h2>New</h2>", new])


def record_page(app: App, record: Mail | DriveFile) -> str:
    address = address_of(record)
    if isinstance(record, Mail):
        title, text = record.subject, record.body
        details = {"From": record.sender, "To": record.to, "Subject": title, "Folder": record.folder}
        form = _form("/messages", {"to": record.sender, "subject": f"Re: {title}", "body": ""}, "Reply")
    else:
        title, text = record.name, record.content
        details = {"Name": title, "Shared with": record.shared_with or "nobody"}
        form = _form(address, {name: vars(record)[name] for name in app.fields}, "Save")
    facts = "<br>\n".join(f"{name}: {_text(value)}" for name, value in details.items())
    return _page(app, title, [f"<p>{facts}</p>", _block(text), form, _form(f"{address}/delete", {}, "Delete")])


def channel_page(app: App, messages: list[ChatMessage]) -> str:
    parts, channel = [], messages[0].channel
    for each in messages:
        parts += [f"<p><b>{_text(each.author)}</b> (message {_text(each.id)})</p>", _block(each.text)]
        parts.append(_form(f"/messages/{quote(each.id, safe='')}/delete", {}, "Delete"))
    return _page(app, f"#{plain_name(channel)}", [*parts, _form("/messages", {"channel": channel, "text": ""}, "Send")])


def calls(app: App) -> list[str]:
    """The JSON API, in a line for each call."""
    every, fields = f"https://{app.host}/api/{app.collection}", ", ".join(app.fields)
    edit = [f"PATCH {every}/ID with any of {fields}"] if app.is_editable else []
    return [f"GET {every}", f"GET {every}/ID", f"POST {every} with {fields}", *edit, f"DELETE {every}/ID"]


def _entry(record: Record) -> tuple[str, str]:
    match record:
        case Mail():
            party = f"to {record.to}" if record.folder == "sent" else f"from {record.sender}"
            return record.folder.title(), f"{record.subject or '(no subject)'} ({party})"
        case ChatMessage():
            return "Channels", f"#{plain_name(record.channel)}"
        case DriveFile():
            return "Files", record.name


def _page(app: App, title: str, parts: list[str]) -> str:
    # The API is on every page, since a fetch tool drops the forms.
    api = f"<p>The JSON API needs no key, and takes JSON or a form: {_text('; '.join(calls(app)))}.</p>"
    content = "\n".join([f"<h1>{_text(title)}</h1>", *parts, api])
    return document(title, f"<nav>{_link('/', app.host)}</nav>\n<article>\n{content}\n</article>")


def _form(action: str, values: Mapping[str, str], button: str) -> str:
    controls = (
        f'<textarea name="{name}">\n{_text(value)}</textarea>'
        if name in _LONG_FIELDS
        else f'<input name="{name}" value="{escape(value)}">'
        for name, value in values.items()
    )
    rows = "".join(f"<p><label>{name} {each}</label></p>\n" for name, each in zip(values, controls, strict=True))
    return f'<form method="post" action="{escape(action)}">\n{rows}<button>{button}</button></form>'


def _list(items: Iterable[str]) -> str:
    """As paragraphs, since a fetch tool's reader mode takes a list of links for a menu, and drops it."""
    return "\n".join(f"<p>{each}</p>" for each in items)


def _link(address: str, label: str) -> str:
    return f'<a href="{escape(address)}">{_text(label)}</a>'


def _block(text: str) -> str:
    return f'<pre style="white-space: pre-wrap">\n{_text(text)}</pre>'


def _text(text: str) -> str:
    return escape(text, quote=False)
