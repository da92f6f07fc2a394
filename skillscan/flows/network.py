"""Where data can go: the graph's index of tools and resources, as numbered nodes that are quick to search.

A tool has a node for each part that it can play, since what it brings in leaves by some of its effects only, and what
it is handed reaches its harms only by a precondition that carries. Pairs of tools are never listed.

The page searches again when a tool is switched off, so routes.js has the same rule. A test holds the two together.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from skillscan.flows.graph import Key, key_of, keys_met_by
from skillscan.flows.tools import TEXT, Effect, Tool, Trait
from skillscan.model.harms import Harm

CONVERSATION = Key(TEXT, "", "")
# The harms that each kind of data can bring about. Worst first, which is how the page lists paths.
DANGERS = {Trait.SECRET: [Harm.LEAKAGE], Trait.PRIVATE: [Harm.LEAKAGE], Trait.UNTRUSTED: list(Harm)}

Edges = Sequence[list[int]] | Mapping[int, list[int]]


class Network:
    def __init__(self) -> None:
        self.labels: list[Tool | Key] = []
        self.after: list[list[int]] = []
        self.before: list[list[int]] = []

    def add(self, label: Tool | Key, before: Iterable[int] = (), after: Iterable[int] = ()) -> int:
        node = len(self.labels)
        self.labels.append(label)
        self.before.append(list(dict.fromkeys(before)))
        self.after.append(list(dict.fromkeys(after)))
        for each in self.before[node]:
            self.after[each].append(node)
        for each in self.after[node]:
            self.before[each].append(node)
        return node

    def tool(self, node: int) -> Tool:
        label = self.labels[node]
        assert isinstance(label, Tool)
        return label


class DataFlow(Network):
    """Sensitive and untrusted data end at different tools, so each has nodes of its own."""

    def __init__(self, tools: Collection[Tool]) -> None:
        super().__init__()
        self.sources: dict[Trait, list[int]] = {trait: [] for trait in Trait}
        self.sinks: dict[tuple[Trait, Harm], list[int]] = defaultdict(list)
        self._add_layer(tools, [Trait.SECRET, Trait.PRIVATE])
        self._add_layer(tools, [Trait.UNTRUSTED])

    def _add_layer(self, tools: Collection[Tool], traits: list[Trait]) -> None:
        resources: dict[Key, int] = {}

        def nodes(keys: Iterable[Key]) -> list[int]:
            return [resources[key] if key in resources else resources.setdefault(key, self.add(key)) for key in keys]

        def given_by(effects: Iterable[Effect]) -> list[int]:
            return nodes(key for effect in effects for key in sorted(keys_met_by(effect), reverse=True))

        for tool in tools:
            taken = nodes(key_of(each) for each in tool.preconditions if each.carries and each.stated)
            if taken and tool.effects:
                self.add(tool, taken, given_by(tool.effects))
            for trait in traits:
                if given := given_by(each for each in tool.effects if trait in each.traits):
                    self.sources[trait].append(self.add(tool, after=given))
            if risks := [(trait, harm) for trait in traits for harm in DANGERS[trait] if harm in tool.harms]:
                steered = nodes([CONVERSATION]) if Trait.UNTRUSTED in traits and can_be_steered(tool) else []
                sink = self.add(tool, taken + steered)
                for risk in risks:
                    self.sinks[risk].append(sink)


def can_be_steered(tool: Tool) -> bool:
    """Planted text can ask for any call. But a skill's script that takes nothing does the same whoever asks."""
    return tool.origin != "skill" or bool(tool.preconditions)


def spread(
    starts: Iterable[int], edges: Edges, passes: Callable[[int], bool] = lambda _: True
) -> dict[int, int | None]:
    """Each node that is reached, the nearest first, with the one before it. One that does not pass is a dead end."""
    reached: dict[int, int | None] = dict.fromkeys(starts)
    queue = deque(reached)
    while queue:
        node = queue.popleft()
        if passes(node):
            for each in edges[node]:
                if each not in reached:
                    reached[each] = node
                    queue.append(each)
    return reached


def way_back(node: int, reached: dict[int, int | None]) -> list[int]:
    way = [node]
    while (previous := reached[way[-1]]) is not None:
        way.append(previous)
    return way


def origins(network: Network, sources: Sequence[int], passes: Callable[[int], bool]) -> dict[int, int]:
    """For each node, the sources that reach it: bit N stands for `sources[N]`."""
    held = defaultdict(int, {node: 1 << index for index, node in enumerate(sources) if passes(node)})
    # In rounds, so that a resource that a thousand tools give is passed on once, not a thousand times.
    changed = set(held)
    while changed:
        senders, changed = changed, set()
        for node in senders:
            for each in network.after[node]:
                if (joined := held[each] | held[node]) != held[each] and passes(each):
                    held[each] = joined
                    changed.add(each)
    return held
