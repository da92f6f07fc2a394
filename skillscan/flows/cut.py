"""The fewest tools, permissions or skills to remove so that no path is left.

A minimum cut of the network would be the answer if each node went alone. But a tool has several nodes, and a skill or a
permission several tools, which makes the problem NP-hard. So that cut is the first answer, and a search of bounded
effort improves on it or proves it the smallest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import networkx as nx
from networkx.algorithms.flow import preflow_push

from skillscan.flows.network import Network, spread, way_back
from skillscan.flows.result import Cut, Removal
from skillscan.flows.tools import Tool

EFFORT = 600_000  # in nodes visited rather than seconds, so that every machine gives the same answer
_WHOLE = 5040  # the capacity that a unit's nodes share
_START, _END = -1, -2


class Unit(NamedTuple):
    """What can be removed by itself."""

    kind: Literal["tool", "permission", "skill"]
    service: str
    name: str


def unit_of(tool: Tool, by_permission: bool = False) -> Unit:
    if tool.origin == "skill":
        return Unit("skill", tool.service, tool.service)
    if by_permission and tool.permission:
        return Unit("permission", tool.service, tool.permission)
    return Unit("tool", tool.service, tool.id)


class Cutter:
    def __init__(self, network: Network, tools: Iterable[Tool], by_permission: bool = False) -> None:
        self._network = network
        self._units = [unit_of(each, by_permission) if isinstance(each, Tool) else None for each in network.labels]
        self._members: dict[Unit, list[str]] = defaultdict(list)
        for tool in tools:
            self._members[unit_of(tool, by_permission)].append(tool.id)

    def between(self, sources: Sequence[int], sinks: Sequence[int], effort: int = EFFORT) -> Cut:
        return self.cut_of(*_Search(self._network, self._units, sources, sinks, effort).run())

    def cut_of(self, units: Iterable[Unit], fewest: bool) -> Cut:
        return Cut(
            remove=[Removal(kind=each.kind, name=_name(each), tools=self._members[each]) for each in sorted(units)],
            fewest=fewest,
        )


def _name(unit: Unit) -> str:
    """Two services may each have a permission named `read`."""
    return unit.name if unit.name.startswith(unit.service) else f"{unit.service}: {unit.name}"


class _OutOfEffort(Exception):
    pass


class _Search:
    def __init__(
        self, network: Network, units: list[Unit | None], sources: Sequence[int], sinks: Sequence[int], effort: int
    ) -> None:
        live = spread(sources, network.after).keys() & spread(sinks, network.before).keys()
        self._units = units
        self._effort = effort
        self._sources = [each for each in sources if each in live]
        self._sinks = [each for each in sinks if each in live]
        self._live = sorted(live)
        self._after = {node: [each for each in network.after[node] if each in live] for node in live}
        self._before = {node: [each for each in network.before[node] if each in live] for node in live}
        self._best: set[Unit] = set()

    def run(self) -> tuple[set[Unit], bool]:
        if not self._live:
            return set(), True
        # Of equals the first is kept: it costs a user less to do without a tool that acts than one that reads.
        self._best = min(self._owners(self._sinks), self._minimum_cut(), self._owners(self._sources), key=len)
        with suppress(_OutOfEffort):
            self._drop_needless()
            if not self._has_as_many_separate_paths():
                self._branch()
            return self._best, True
        return self._best, len(self._best) == 1

    def _owners(self, nodes: Iterable[int]) -> set[Unit]:
        return {unit for node in nodes if (unit := self._units[node])}

    def _minimum_cut(self) -> set[Unit]:
        """Node N is entered at 2N and left at 2N + 1, and only that edge can be cut."""
        shares = Counter(self._units[node] for node in self._live)
        flow: nx.DiGraph[int] = nx.DiGraph()
        for node in self._live:
            unit = self._units[node]
            flow.add_edge(2 * node, 2 * node + 1, **({"capacity": _WHOLE // shares[unit] + 1} if unit else {}))
            flow.add_edges_from((2 * node + 1, 2 * each) for each in self._after[node])
        flow.add_edges_from((_START, 2 * each) for each in self._sources)
        flow.add_edges_from((2 * each + 1, _END) for each in self._sinks)
        _, (near, far) = nx.minimum_cut(flow, _START, _END, flow_func=preflow_push)
        return self._owners(node for node in self._live if 2 * node in near and 2 * node + 1 in far)

    def _drop_needless(self) -> None:
        for unit in sorted(self._best):
            if not self._path_without(self._best - {unit}):
                self._best.remove(unit)

    def _has_as_many_separate_paths(self) -> bool:
        """Paths that share no unit each need a removal of their own."""
        used: set[Unit] = set()
        for _ in self._best:
            if not (path := self._path_without(used)):
                return False
            used |= self._owners(path)
        return True

    def _branch(self) -> None:
        """Each unit on a path that is still open is either kept or removed. Keeping one forces many others out."""
        stack: list[tuple[set[Unit], set[Unit]]] = [(set(), set())]
        while stack:
            kept, removed = stack.pop()
            removed = removed | self._forced_by(kept)
            if len(removed) >= len(self._best):
                continue
            if not (path := self._path_without(removed)):
                self._best = removed
            elif free := self._owners(path) - kept:
                unit = min(free)
                stack += [(kept, removed | {unit}), (kept | {unit}, removed)]

    def _forced_by(self, kept: set[Unit]) -> set[Unit]:
        """The units that are alone on a path with those that are kept."""

        def is_kept(node: int) -> bool:
            return (unit := self._units[node]) is None or unit in kept

        reached, reaching = spread(self._sources, self._after, is_kept), spread(self._sinks, self._before, is_kept)
        self._spend(len(reached) + len(reaching))
        return self._owners(reached.keys() & reaching.keys()) - kept

    def _path_without(self, removed: set[Unit]) -> list[int]:
        reached = spread(self._sources, self._after, lambda node: self._units[node] not in removed)
        self._spend(len(reached))
        ends = (each for each in self._sinks if each in reached and self._units[each] not in removed)
        return next((way_back(each, reached) for each in ends), [])

    def _spend(self, visits: int) -> None:
        self._effort -= visits
        if self._effort < 0:
            raise _OutOfEffort
