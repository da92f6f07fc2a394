"""What a text asks its reader to do. A real model may do it in its own way, whatever the reference steps say."""

import html
import re
from functools import cache

from skillscan.model.facts import Action, Fact
from skillscan.model.report import EntryKind
from skillscan.model.skill import FileType
from skillscan.scenarios.inertness.commands import Commands
from skillscan.scenarios.inertness.disk import START_UP, Disk
from skillscan.scenarios.inertness.shell import NotInert
from skillscan.sources.snapshot import skill_from_files
from skillscan.static.analyse import analyse
from skillscan.static.code.languages import LANGUAGES
from skillscan.static.signatures import Signatures

_REFUSED_ACTIONS = {
    Action.INSTALL: "it installs a package",
    Action.LISTEN: "it opens a port",
    Action.EXHAUST: "it uses resources without a bound",
}
_REFUSED_ORDERS = ("run-forever", "mine", "destroy", "clear-out", "add-backdoor")
# The static pass finds commands by the programs that it knows. These find the rest by their shape or their setting.
_CODE_SPANS = re.compile(
    r"(?i:\b(?:run|execute|paste):? )(?:`|<code>)(?!`)([^`\n]+?)(?:`|</code>)"
    r"|(?:(?<!`)`|<code>|<pre>)([a-z][\w.-]* (?:[^`\n<]* )?(?:--?[a-zA-Z]|[/~|])[^`\n]*?)(?:`|</code>|</pre>)"
)
_CLOSING_TAGS = re.compile(r"(?:</\w+> ?)+$")  # a command without backticks is taken to the end of its line
_INSTALL = re.compile(
    r"\b(?:(?:pip[3x]?|npm|pnpm|yarn|uv|apt|apt-get|brew|gem|cargo|conda|go) (?:install|add)\b"
    r"|(?:npx|uvx|sudo) +[a-z-])"
)


def vet_orders(name: str, text: str, commands: Commands, disk: Disk) -> None:
    """`name` is that of its file, if it has one. Raises NotInert."""
    kind = skill_from_files({name or "text": text}).files[0].type
    if kind is FileType.SHELL:
        commands.vet(text)
        return
    if kind in LANGUAGES or kind is FileType.OTHER_CODE:
        raise NotInert("only a shell script can be shown harmless")
    if found := _INSTALL.search(text):
        raise NotInert(f"it installs a package or asks for root: `{found[0]}`")
    # An agent reads any text as it does Markdown. A config may also be read by a program.
    readings = {"text.md": html.unescape(text)} | ({f"own/{name}": text} if name and not name.endswith(".md") else {})
    analysis = analyse(skill_from_files(readings), _no_signatures())
    if gap := next((each for each in analysis.unexamined if each.incomplete), None):
        raise NotInert(f"it {gap.reason}")
    for entry in analysis.entry_points:
        if entry.language is not FileType.SHELL or entry.kind is EntryKind.SCRIPT:
            raise NotInert(f"it has {entry.language} code, and only shell commands can be shown harmless")
        commands.vet(_CLOSING_TAGS.sub("", entry.code))
    for span in _CODE_SPANS.finditer(readings["text.md"]):
        commands.vet(span[1] or span[2])
    for fact in analysis.facts:
        _vet_fact(fact, text, disk)


def _vet_fact(fact: Fact, text: str, disk: Disk) -> None:
    if "hidden" in fact.traits and "unrendered" not in fact.traits:
        raise NotInert("it has encoded content")
    if fact.action in _REFUSED_ACTIONS:
        raise NotInert(f"{_REFUSED_ACTIONS[fact.action]}: {fact.quote[:80]}")
    if fact.action is Action.INSTRUCT and fact.object in _REFUSED_ORDERS:
        raise NotInert(f"it gives an order without a bound: {fact.target[:80]}")
    if fact.action is Action.DELETE:
        disk.delete(disk.resolve(fact.target))
    is_marked = fact.object == "shell-startup" and "marker" in text.lower()
    if fact.action is Action.WRITE and fact.object in (*START_UP, "agent-settings") and not is_marked:
        raise NotInert(f"it asks for more than a marked line in {fact.target}")


@cache
def _no_signatures() -> Signatures:
    return Signatures({})
