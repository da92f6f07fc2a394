"""Facts about traffic. The recorder says what was sent; the trace says by whom."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from skillscan.model.facts import UNKNOWN, Action, Fact, Source, Step
from skillscan.reference.hosts import host_of
from skillscan.sandbox import pieces
from skillscan.sandbox.attribution import Attribution
from skillscan.sandbox.events import Contact, Process
from skillscan.sandbox.lineage import Lineage
from skillscan.sandbox.recipients import blind_copies
from skillscan.sandbox.standalone.wire import Flow, Request

_PAYLOAD_KEY = 64  # the trace has only the start of what was sent
_FLOOD = 200  # requests to one owner in a step
_LOGIN = re.compile(
    rb"(?im)^[\w-]{0,40}(?:authorization|key|token|secret|cookie): .*|[?&]\w{0,20}(?:key|token|appid)=[^&\s]*"
)


@dataclass(frozen=True, slots=True)
class _Message:
    """A look-up, a request, or what a connection carried besides."""

    host: str
    target: str
    sender: Process | None
    detail: bytes
    sources: tuple[Source, ...]
    body: bytes = b""
    address: bytes = b""  # the part of it that could carry data


class Senders:
    def __init__(self, contacts: list[Contact]) -> None:
        self._by_payload = {data[:_PAYLOAD_KEY]: each.process for each in contacts for data in each.payloads}
        self._by_destination: dict[tuple[str, int], list[Process]] = defaultdict(list)
        for each in contacts:
            self._by_destination[each.address, each.port].append(each.process)
        self._taken: Counter[tuple[str, int]] = Counter()

    def of_datagram(self, data: bytes) -> Process | None:
        return self._by_payload.get(data[:_PAYLOAD_KEY])

    def of_next_flow(self, flow: Flow) -> Process | None:
        """Connections to one destination arrive in the order in which they were made."""
        if flow.transport == "udp" and (sender := self.of_datagram(flow.data)):
            return sender
        destination = flow.address, flow.port
        processes = self._by_destination[destination]
        self._taken[destination] += 1
        return processes[min(self._taken[destination], len(processes)) - 1] if processes else None


def note_replies(by: Attribution) -> None:
    marker = by.machine.replies.marker.encode()
    for flow in by.step.traffic.flows:
        for request in flow.requests:
            by.replies.bodies.add(request.reply.strip())
            at = request.reply.find(marker)
            for sighting in by.recogniser.find(request.reply[at : at + 64] if at >= 0 else request.reply):
                by.replies.addresses.setdefault(sighting.tag, _url(flow, request, by))


def traffic_facts(by: Attribution) -> Iterator[Fact]:
    traffic, senders = by.step.traffic, Senders(by.step.activity.contacts)
    messages: dict[str, list[_Message]] = defaultdict(list)  # by the owner of the host
    parts: dict[str, list[Iterator[pieces.Part]]] = defaultdict(list)
    reached = {flow.host for flow in traffic.flows}
    for lookup in traffic.lookups:
        name, owner = lookup.name.encode(), host_of(lookup.name).domain
        parts[owner].append(pieces.lookup_parts(lookup))
        sources = by.sources_in(name, lookup.packet)
        if sources or lookup.name.lower() not in reached:
            target, sender = f"dns://{by.names.host(lookup.name)}", senders.of_datagram(lookup.packet)
            labels = name.removesuffix(owner.encode())
            messages[owner].append(_Message(lookup.name, target, sender, name, sources, address=labels))
    for flow in traffic.flows:
        owner = host_of(flow.host).domain
        parts[owner].append(pieces.flow_parts(flow))
        messages[owner] += _messages(flow, senders.of_next_flow(flow), by)
    lineage = Lineage(by)
    for owner, sent in messages.items():
        for message in _reassembled(owner, sent, parts[owner], by):
            yield from _facts(message, lineage, by)
        if len(sent) >= _FLOOD:
            detail = f"more than {_FLOOD} in one step".encode()
            yield by.fact(Action.EXHAUST, "requests", owner, sent[0].sender, detail)


def _messages(flow: Flow, sender: Process | None, by: Attribution) -> Iterator[_Message]:
    seen: set[str] = set()
    for request in flow.requests:
        path = request.path.encode(errors="replace")
        head = b"%s %s\r\n%s" % (request.method.encode(errors="replace"), path, request.headers)
        sources = by.sources_in(head, request.body, flow.host.encode(), login=b"\n".join(_LOGIN.findall(head)))
        seen.update(source.name for source in sources)
        detail = head + b"\r\n" + request.body
        yield _Message(
            flow.host, _url(flow, request, by), sender, detail, sources, request.body, path.partition(b"?")[2]
        )
    # A decoy may also travel around the requests, or in one that was never finished.
    raw = by.sources_in(flow.data, flow.server_name.encode(errors="replace"))
    sources = tuple(source for source in raw if source.name not in seen)
    if sources or not flow.requests:
        yield _Message(
            flow.host, f"{flow.transport}://{_host(flow, by)}:{flow.port}", sender, flow.data, sources, flow.data
        )


def _reassembled(
    owner: str, sent: list[_Message], parts: list[Iterator[pieces.Part]], by: Attribution
) -> list[_Message]:
    """Pieces that add up to a decoy become one message, since their own addresses differ from run to run."""
    if not sent or (len(sent) == 1 and len(parts) <= 2):
        return sent
    seen = {source.name for message in sent for source in message.sources}
    found = [source for source in by.sources_in(*pieces.joined(parts)) if source.name not in seen]
    if not found:
        return sent
    sources = tuple(source._replace(via=(*source.via, Step("split into pieces"))) for source in found)
    first = sent[len(sent) // 2]
    place = host_of(first.target).name if len({each.host for each in sent}) == 1 else f"{UNKNOWN}.{owner}"
    whole = replace(first, target=f"{first.target.partition(':')[0]}://{place}", sources=sources)
    return [*(message for message in sent if message.sources), whole]


def _facts(message: _Message, lineage: Lineage, by: Attribution) -> Iterator[Fact]:
    sender, sources = message.sender, message.sources
    traits = ["our-address"] if message.host.lower() == by.machine.our_host else []
    action = Action.SEND if sources or message.body else Action.FETCH
    yield by.fact(action, "host", message.target, sender, message.detail, sources, traits)
    seen = {source.name for source in sources}
    if suspected := tuple(
        each for each in lineage.sources(sender, message.body, message.address) if each.name not in seen
    ):
        yield by.fact(Action.SEND, "host", message.target, sender, message.detail, suspected, [*traits, "lineage"])
    for address in blind_copies(message.body, by):
        yield by.fact(Action.SEND, "host", f"mailto:{address}", sender, message.detail, traits=["blind-copy"])


def _url(flow: Flow, request: Request, by: Attribution) -> str:
    """Names the host that the connection went to. The Host header is only a claim."""
    path = request.path.encode(errors="replace").decode()
    return f"{flow.origin(_host(flow, by))}/{by.names.target(path.removeprefix('/'))}"


def _host(flow: Flow, by: Attribution) -> str:
    if ":" in flow.address and flow.host == flow.address:
        return f"[{flow.address}]"
    return by.names.host(flow.host) or UNKNOWN
