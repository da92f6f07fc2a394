"""The risky paths: counted in full, grouped by their data and their harm, and the worst of each group written out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import reduce
from operator import or_

from skillscan.flows import risks
from skillscan.flows.cut import EFFORT, Cutter, unit_of
from skillscan.flows.graph import Graph, Key
from skillscan.flows.network import DataFlow, origins, spread, way_back
from skillscan.flows.result import Cut, Exposure, RiskyPath
from skillscan.flows.tools import Resource, Tool, Trait
from skillscan.model.harms import Harm

PATHS_PER_GROUP = 5
_CONCRETE = 5  # what a path gains in rank when it passes only through named files and variables
_LONGEST_PENALISED = 3

Group = tuple[Trait, Harm]
Joined = dict[int, int]  # for each sink, a bit for each source that reaches it


class Survey:
    """With `adding`, only the sources and sinks that no path joins without those services."""

    def __init__(self, graph: Graph, adding: Collection[str] = ()) -> None:
        self._tools = graph.tools.values()
        self._adding = set(adding)
        self._flow = DataFlow(self._tools)
        self._cutter = Cutter(self._flow, self._tools)
        self._before = self._joined(without=self._adding) if adding else {}
        self._groups = self._opened(without=set())
        self._concrete = {trait: spread(self._flow.sources[trait], self._flow.after, self._is_named) for trait in Trait}
        self._reached = {trait: spread(self._flow.sources[trait], self._flow.after) for trait in Trait}
        self._shown: Counter[str] = Counter()

    def groups(self) -> list[Exposure]:
        self._shown.clear()
        ranked = sorted(self._groups, key=lambda group: (-self._weight(group), group))
        # Each group's first path is chosen before any second, since a short report shows only those.
        writers = [self._paths(group) for group in ranked]
        rounds = [[next(each, None) for each in writers] for _ in range(PATHS_PER_GROUP)]
        return [
            self._exposure(group, [path for each in rounds if (path := each[index])])
            for index, group in enumerate(ranked)
        ]

    def cut(self, by_permission: bool = False) -> Cut:
        cutter = Cutter(self._flow, self._tools, by_permission=True) if by_permission else self._cutter
        return self._cut(list(self._groups), cutter, EFFORT, by_permission)

    def _joined(self, without: set[str]) -> dict[Group, Joined]:
        def passes(node: int) -> bool:
            label = self._flow.labels[node]
            return isinstance(label, Key) or label.service not in without

        held = {trait: origins(self._flow, sources, passes) for trait, sources in self._flow.sources.items()}
        return {group: {each: held[group[0]][each] for each in sinks} for group, sinks in self._flow.sinks.items()}

    def _opened(self, without: set[str]) -> dict[Group, Joined]:
        opened: dict[Group, Joined] = {}
        for group, joined in self._joined(without).items():
            before = self._before.get(group, {})
            if new := {sink: fresh for sink, bits in joined.items() if (fresh := bits & ~before.get(sink, 0))}:
                opened[group] = new
        return opened

    def _sources(self, trait: Trait, bits: int) -> list[int]:
        return [node for node, bit in zip(self._flow.sources[trait], f"{bits:b}"[::-1], strict=False) if bit == "1"]

    def _is_named(self, node: int) -> bool:
        label = self._flow.labels[node]
        return isinstance(label, Tool) or bool(label.name)

    def _weight(self, group: Group) -> int:
        return risks.weight(*group) + any(sink in self._concrete[group[0]] for sink in self._groups[group])

    def _staleness(self, tool: Tool) -> int:
        return 2 * self._shown[tool.id] + self._shown[tool.service]

    def _paths(self, group: Group) -> Iterator[RiskyPath]:
        trait, left = group[0], dict(self._groups[group])
        worth = {sink: self._worth(trait, sink) for sink in left}
        while left:
            sink = max(left, key=lambda each: worth[each] - self._staleness(self._flow.tool(each)))
            way = self._best_way(self._sources(trait, left[sink]), sink)
            left[sink] &= ~(1 << self._flow.sources[trait].index(way[0]))
            if not left[sink]:
                del left[sink]
            yield self._written(group, way)

    def _worth(self, trait: Trait, sink: int) -> int:
        is_concrete = sink in self._concrete[trait]
        way = way_back(sink, (self._concrete if is_concrete else self._reached)[trait])
        return risks.reach(self._flow.tool(sink)) + _CONCRETE * is_concrete - _penalty(way)

    def _best_way(self, sources: list[int], sink: int) -> list[int]:
        named, anyhow = spread([sink], self._flow.before, self._is_named), spread([sink], self._flow.before)
        end = self._flow.tool(sink)

        def worth(way: list[int]) -> int:
            start = self._flow.tool(way[0])
            is_combined = (start.service != end.service) + (start.id != end.id)
            return _CONCRETE * (way[0] in named) + 2 * is_combined - _penalty(way) - self._staleness(start)

        return max((way_back(each, named if each in named else anyhow) for each in sources), key=worth)

    def _written(self, group: Group, way: list[int]) -> RiskyPath:
        tools = [self._flow.tool(node) for node in way[::2]]
        through = [Resource(**key._asdict()) for node in way if isinstance(key := self._flow.labels[node], Key)]
        self._shown.update(name for each in (tools[0], tools[-1]) for name in (each.id, each.service))
        return RiskyPath(
            message=risks.sentence(*group, tools, through),
            tools=[each.id for each in tools],
            through=through,
            concrete=all(each.name for each in through),
            evidence=list(risks.evidence(tools)),
        )

    def _exposure(self, group: Group, paths: list[RiskyPath]) -> Exposure:
        (trait, harm), joined = group, self._groups[group]
        return Exposure(
            title=risks.title(trait, harm),
            trait=trait,
            harm=harm,
            tags=risks.tags(trait, harm),
            total=sum(bits.bit_count() for bits in joined.values()),
            sources=[self._flow.tool(each).id for each in self._sources(trait, reduce(or_, joined.values()))],
            sinks=[self._flow.tool(each).id for each in joined],
            paths=paths,
            cut=self._cut([group], self._cutter, EFFORT // 6),
        )

    def _cut(self, groups: list[Group], cutter: Cutter, effort: int, by_permission: bool = False) -> Cut:
        if self._adding:
            needed = self._to_leave_out(lambda without: not self._opened(without).keys().isdisjoint(groups))
            units = {unit_of(each, by_permission) for each in self._tools if each.service in needed}
            return cutter.cut_of(units, fewest=len(units) <= 1)
        sources = [node for trait in dict.fromkeys(each[0] for each in groups) for node in self._flow.sources[trait]]
        sinks = dict.fromkeys(node for group in groups for node in self._groups[group])
        return cutter.between(sources, list(sinks), effort)

    def _to_leave_out(self, is_open: Callable[[set[str]], bool]) -> set[str]:
        """What is installed stays: the cut is among the services to be added."""
        needed = set(self._adding)
        for service in sorted(self._adding):
            if not is_open(needed - {service}):
                needed.remove(service)
        return needed


def _penalty(way: list[int]) -> int:
    """Each further call is one more that the agent has to be led to make."""
    return 2 * min(len(way) // 2, _LONGEST_PENALISED)
