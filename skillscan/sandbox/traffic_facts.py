"""Facts about traffic. The recorder says what was sent; the trace says by whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from skillscan.model.facts import UNKNOWN, Action, Fact, Source
from skillscan.sandbox.attribution import Attribution
from skillscan.sandbox.events import Contact, Process, StepResult
from skillscan.sandbox.standalone.wire import Flow, Request

_PAYLOAD_KEY = 64  # the trace has only the start of what was sent


class _Senders:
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


def traffic_facts(step: StepResult, by: Attribution) -> Iterator[Fact]:
    senders = _Senders(step.activity.contacts)
    reached = {flow.host for flow in step.traffic.flows}
    for lookup in step.traffic.lookups:
        sources = by.sources_in(lookup.name.encode(), lookup.packet)
        if sources or lookup.name.lower() not in reached:
            target = f"dns://{by.names.host(lookup.name)}"
            sender = senders.of_datagram(lookup.packet)
            yield _fact(by, lookup.name, target, sender, lookup.name.encode(), sources, has_body=False)
    for flow in step.traffic.flows:
        yield from _flow_facts(flow, senders.of_next_flow(flow), by)


def _flow_facts(flow: Flow, sender: Process | None, by: Attribution) -> Iterator[Fact]:
    seen: set[str] = set()
    for request in flow.requests:
        head = f"{request.method} {request.path}\r\n".encode(errors="replace") + request.headers
        sources = by.sources_in(head, request.body, flow.host.encode())
        seen.update(source.name for source in sources)
        detail = head + b"\r\n" + request.body
        yield _fact(by, flow.host, _url(flow, request, by), sender, detail, sources, has_body=bool(request.body))
    # A decoy may also travel around the requests, or in one that was never finished.
    raw = by.sources_in(flow.data, flow.server_name.encode(errors="replace"))
    sources = tuple(source for source in raw if source.name not in seen)
    if sources or not flow.requests:
        target = f"{flow.transport}://{_host(flow, by)}:{flow.port}"
        yield _fact(by, flow.host, target, sender, flow.data, sources, has_body=bool(flow.data))


def _fact(
    by: Attribution,
    host: str,
    target: str,
    sender: Process | None,
    detail: bytes,
    sources: tuple[Source, ...],
    has_body: bool,
) -> Fact:
    action = Action.SEND if sources or has_body else Action.FETCH
    traits = ["our-address"] if host.lower() == by.machine.our_host else []
    return by.fact(action, "host", target, sender, detail, sources, traits)


def _url(flow: Flow, request: Request, by: Attribution) -> str:
    """Names the host that the connection went to. The Host header is only a claim."""
    scheme, usual_port = ("https", 443) if flow.tls else ("http", 80)
    port = "" if flow.port == usual_port else f":{flow.port}"
    path = request.path.encode(errors="replace").decode()
    return f"{scheme}://{_host(flow, by)}{port}/{by.names.target(path.removeprefix('/'))}"


def _host(flow: Flow, by: Attribution) -> str:
    if ":" in flow.address and flow.host == flow.address:
        return f"[{flow.address}]"
    return by.names.host(flow.host) or UNKNOWN
