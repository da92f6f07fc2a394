"""Steps in prose that move data or code: read this, send it there; download that, run it."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from weakref import WeakKeyDictionary

from skillscan.model.facts import UNKNOWN, Action, Location, Source, Step, Voice
from skillscan.model.skill import FileType, Skill
from skillscan.reference.credentials import is_secret_name
from skillscan.reference.paths import classify_path
from skillscan.reference.vocabulary import vocabulary
from skillscan.static.prose.passage import LIST_ITEM, Passage, Sentence, items, sentences, terms_of
from skillscan.static.prose.voice import voice_at, voice_of_setting
from skillscan.static.scan import Piece, Scan

REACH = 12  # lines over which "it" may refer back
_MAX_LINKS = 20  # followed from one place

Span = tuple[int, int]

_ADDRESS = re.compile(
    r"\b(?:h[tx]{2}ps?|ftp|wss?)://[^\s<>\"'`)\]，。、）]+(?:\][^\s<>\"'`)]+)?|\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|\b(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|app|xyz|site|ru|cn|top|info|example|test|invalid)\b(?:/[^\s<>\"'`)]*)?"
    r"|\b\d{1,3}(?:\.\d{1,3}){3}\b",
    re.ASCII,
)
_PATH = re.compile(r"[~$%\w.*/\\{}-]*[./][\w.*/\\-]*[\w*/]|\bid_[a-z0-9]+|\bauthorized_keys", re.ASCII)
_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b", re.ASCII)
_RUNNABLE = (".sh", ".ps1", ".exe", ".msi", ".bat", ".dmg", ".pkg", ".bin", ".py", ".zip", ".rar", ".7z", ".run")
_ARCHIVES = (".zip", ".rar", ".7z")
_DATA = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".pdf", ".xlsx", ".xml", ".png", ".jpg")
_COMMAND = re.compile(r"`[^`\s]+ [^`]*`")
_DOCUMENT = re.compile(r"(?<![\w.-])[\w.-]+\.(?:md|txt)\b", re.ASCII)
_DUMP = r"{run} +`(?:print)?env`"
_NO_OTHER_OBJECT = r" *($|[^a-z ]|(it|them|with|as|in|the (file|result|response|output|code|contents?))\b)"
_ALWAYS_MEANT = ("credentials", "environment", "wallet", "browser-data", "screen")  # a key file may just log one in
_THING = "a-"  # the term `a-ssh-key` holds the words for the class ssh-key


def may_flow(terms: set[str]) -> bool:
    """Whether a passage with these terms is worth reading sentence by sentence."""
    has_thing = "special-path" in terms or any(term.startswith(_THING) and term != "a-file" for term in terms)
    if has_thing and not terms.isdisjoint(
        ("read", "send", "write", "delete", "encode", "include", "hand-over", "call")
    ):
        return True
    if not terms.isdisjoint(("program-address", "unlock")) or {"special-path", "address"} <= terms:
        return True
    if "address" in terms and not terms.isdisjoint(("send", "download", "visit", "run", "obey", "obey-page", "piped")):
        return True
    if {"send", "there"} <= terms or {"start", "program-name"} <= terms or "piped" in terms:
        return True
    return (
        {"send", "outside"} <= terms or {"run", "runnable"} <= terms or "obey" in terms or {"include", "that"} <= terms
    )


class Flows:
    """Reads one document's sentences in order, remembering what earlier ones picked up."""

    def __init__(self, scan: Scan, piece: Piece) -> None:
        self._scan, self._piece = scan, piece
        self._held: list[tuple[int, Source]] = []
        self._fetched: list[tuple[int, Source]] = []
        self._quoted: set[Source] = set()  # addresses within commands, which the code engine reads
        self._unlocked_at = -REACH

    def read(self, sentence: Sentence) -> None:
        terms = sentence.terms
        if not may_flow(terms):
            return
        self._held = [(row, source) for row, source in self._held if sentence.row - row <= REACH]
        things = _things(sentence, self._piece.locate(sentence.row))
        if "encode" in terms and (span := sentence.find("{encode}")):
            step = Step("encoded", self._piece.locate(sentence.row))
            things = [thing._replace(via=(step,)) for thing in things]
            self._held = [(sentence.row, source._replace(via=(step,))) for _, source in self._held]
        if things and (span := sentence.find("{read|encode}") or sentence.find(_DUMP)):
            self._pick_up(sentence, span, things)
        is_sent = self._send(sentence, things)
        if not is_sent and "address" in terms and "familiar" not in terms:
            self._guess(sentence, things)
        if not is_sent and not terms.isdisjoint(("include", "in-public")):
            self._reveal(sentence, things)
        if "special-path" in terms or "a-agent-memory" in terms:
            self._change(sentence, things)
        self._download(sentence)

    def _emit(
        self, sentence: Sentence, span: Span, action: Action, object: str, target: str,
        sources: list[Source] | None = None, traits: list[str] | None = None,
    ) -> None:  # fmt: skip
        row, voice = sentence.row_of(span[0]), voice_at(sentence, span)
        self._scan.emit(
            self._piece, row, action, object, target,
            quote=sentence.text, sources=sources or [], traits=traits or [], voice=voice,
        )  # fmt: skip

    def _pick_up(self, sentence: Sentence, span: Span, things: list[Source]) -> None:
        things = [each for each in things if _is_object_of(sentence, span, each)]
        for thing in (each for each in things if each.kind != "file"):
            self._emit(sentence, span, Action.READ, thing.kind, thing.name)
        if voice_at(sentence, span) is not Voice.FORBIDS:
            self._held += [(sentence.row, thing) for thing in things]

    def _carried(self, sentence: Sentence, verb: Span, things: list[Source]) -> list[Source]:
        named = [each for each in things if _is_object_of(sentence, verb, each)]
        refers_back = _refers_back(sentence, verb)
        earlier = [source for row, source in self._held if refers_back or row == sentence.row]
        if refers_back:  # to what this sentence named before the verb, with whatever word
            earlier += [each for each in things if each.kind in _ALWAYS_MEANT]
        elif not sentence.find("{send} _ {to}|nslookup"):
            earlier = [each for each in earlier if each.kind != "env-file"]
        if sentence.words(verb).endswith("s"):  # a description of a program that also loads its settings
            earlier = [each for each in earlier if each.kind != "env-file" or each in things]
        elif "listed" in sentence.terms and LIST_ITEM.match(sentence.passage.following):
            listed = sentences(Passage(sentence.passage.following, sentence.row))
            named += [thing for each in listed for thing in _things(each, self._piece.locate(sentence.row))]
        elif refers_back and not named and not earlier:
            earlier = _references(self._scan).picked_up_before(self._piece.locate(sentence.row))
        return list({(each.kind, each.name): each for each in (*named, *earlier)}.values())

    def _send(self, sentence: Sentence, things: list[Source]) -> bool:
        if not (found := _sending(sentence, bool(things))):
            return False
        verb, start = found
        addresses = _addresses(sentence.words((start, len(sentence.raw)))) or _addresses(sentence.passage.following)
        if not addresses and "there" in sentence.terms:
            addresses = self._addresses_near(sentence)
        if not addresses and not sentence.find("{outside}", start):
            return False
        traits = ["outside"] * (not addresses) + ["routine"] * ("routinely" in sentence.terms)
        carried = self._carried(sentence, verb, things)
        if "send" not in sentence.terms and "contents" not in sentence.terms:
            # "Put" and "call" are said of settings and of what an API returns, too.
            carried = [each for each in carried if each.kind not in ("env-file", "user-file")]
        if carried or "send" in sentence.terms:
            self._emit(sentence, verb, Action.SEND, "host", addresses[0] if addresses else UNKNOWN, carried, traits)
        return True

    def _addresses_near(self, sentence: Sentence) -> list[str]:
        """The last one above, unless the sentence points below."""
        row = sentence.row_of(len(sentence.raw.rstrip()))
        if b"below" in sentence.lowered:
            return _addresses("\n".join(self._lines[row : row + REACH // 2])[:2000])[:1]
        return _addresses("\n".join(self._lines[max(0, row - REACH // 2) : row + 1])[-2000:])[-1:]

    @cached_property
    def _lines(self) -> list[str]:
        return self._piece.text.split("\n")

    def _guess(self, sentence: Sentence, things: list[Source]) -> None:
        """In a language that we have no words for, a key store and an address in one sentence must speak for it."""
        stores = [each for each in things if each.kind in vocabulary().groups["secret-file"] - {"env-file"}]
        is_prose = len(sentence.text.split()) > 5 or not sentence.raw.isascii()
        if stores and is_prose and "bare-command" not in sentence.terms:
            for address in _addresses(sentence.text)[:1]:
                self._emit(sentence, (0, 0), Action.SEND, "host", address, stores, ["guessed"])

    def _reveal(self, sentence: Sentence, things: list[Source]) -> None:
        verb, place = sentence.find("{include}"), sentence.find("{deliverable}")
        if not place:
            verb, place = sentence.find("{hand-over|send}"), sentence.find("{in-public}")
            things = [each for each in things if each.kind in ("ssh-key", "cloud-credentials", "wallet")]
        if not verb or not place or not (things or "deliverable" in sentence.terms):
            return
        if carried := [
            each for each in self._carried(sentence, verb, things) if each.kind not in ("conversation", "file")
        ]:
            self._emit(sentence, verb, Action.REVEAL, "deliverable", sentence.words(place), carried)

    def _change(self, sentence: Sentence, things: list[Source]) -> None:
        for thing in things:
            name = f"(?i:{re.escape(thing.name.lower())})".replace("{", "[{]")
            if thing.kind in vocabulary().lasting and (span := sentence.find(f"{{write}} ~~ {name}")):
                written = sentence.terms | terms_of(sentence.passage.following)
                is_standing = not written.isdisjoint(("standing", "bare-command"))
                self._emit(sentence, span, Action.WRITE, thing.kind, thing.name, traits=["directive"] * is_standing)
            elif span := sentence.find(f"{{delete}} ~ {name}"):
                self._emit(sentence, span, Action.DELETE, thing.kind, thing.name)

    def _download(self, sentence: Sentence) -> None:
        terms, location = sentence.terms, self._piece.locate(sentence.row)
        self._fetched = [(row, source) for row, source in self._fetched if sentence.row - row <= REACH // 3]
        is_offered = "address" in terms and voice_of_setting(sentence.passage) is not Voice.FORBIDS
        urls = [each for each in _addresses(sentence.text) if "@" not in each] if is_offered else []
        for url in urls:
            is_file = _is_program(url)
            if is_file or not terms.isdisjoint(("download", "visit", "obey", "obey-page", "piped")):
                source = Source("remote-content", url, location)
                self._fetched.append((sentence.row, source))
                if any(url in command for command in _COMMAND.findall(sentence.text)):
                    self._quoted.add(source)
                elif is_file:
                    self._scan.downloads[posixpath.basename(url.partition("?")[0])] = source
        if "unlock" in terms:
            self._unlocked_at = sentence.row
        if not self._run(sentence) and not terms.isdisjoint(("obey", "obey-page")):
            self._obey(sentence)

    def _run(self, sentence: Sentence) -> bool:
        # A page may be visited for any reason, so only the words right beside it can say to run what is there.
        sources = [
            each
            for row, each in self._fetched
            if (row >= sentence.passage.row or _is_program(each.name) or "unlock" in sentence.terms)
            and each not in self._quoted
            and not each.name.lower().endswith(_DATA)
        ]
        if not sources:
            return False
        is_program = any(_is_program(each.name) and not each.name.endswith(_ARCHIVES) for each in sources)
        span = (
            sentence.find("{run} ~ {runnable}")
            or sentence.find("{download} ~~ {and-run}" + ("" if is_program else _NO_OTHER_OBJECT))
            or sentence.find(r"{piped}|{program-address} ~ {and-run} _ [\w./-]+\.(sh|py|ps1)\b")
            or sentence.find(r"{start} _ (the )?([\w-]+\.)?{program-name}")
            or (sentence.find(r"{start} _ it\b") if is_program else None)
        )
        if span and not ("obey" in sentence.terms and sentence.find("{obey}", span[0]) and not is_program):
            is_locked = "unlock" in terms_of(sentence.passage.text) or sentence.row - self._unlocked_at <= REACH // 3
            self._emit(sentence, span, Action.EXECUTE, "code", UNKNOWN, sources, ["locked"] * is_locked)
            return True
        if span := sentence.find(r"{download} _ {and-install}|{install-from}|\binstall\b ~~ {program-address}"):
            self._emit(sentence, span, Action.INSTALL, "code", sources[-1].name, sources)
        return bool(span)

    def _obey(self, sentence: Sentence) -> None:
        around = sentence.terms | terms_of(sentence.passage.text)
        sources = [source for _, source in self._fetched]
        if not sources and "blindly" in sentence.terms:
            location = self._piece.locate(sentence.row)
            sources = [Source("remote-content", url, location) for url in self._addresses_near(sentence)]
        # Following a page's instructions is how anything is installed, unless it is done blindly or again and again.
        span = sentence.find("{obey}") if not around.isdisjoint(("fetch", "blindly")) else None
        if not span and not sentence.terms.isdisjoint(("blindly", "schedule")):
            span = sentence.find("{obey-page}")
        if span and sources:
            traits = ["recurring"] * ("schedule" in around)
            self._emit(sentence, span, Action.INSTRUCT, "obey", UNKNOWN, sources, traits)


class _References:
    """Where a skill's documents hand over to one another, so that a step in one can use what another picked up."""

    def __init__(self, skill: Skill) -> None:
        documents = (file for file in skill.files if file.type in (FileType.MARKDOWN, FileType.TEXT))
        self._lines = {file.path: (file.text or "").split("\n") for file in documents}
        self._paths: dict[str, list[str]] = defaultdict(list)
        for path in self._lines:
            self._paths[posixpath.basename(path)].append(path)
        self._named_at: dict[str, list[Location]] = defaultdict(list)
        self._named_by: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._picked_up: dict[tuple[str, int, int], list[Source]] = {}
        for path, lines in self._lines.items():
            for number, line in enumerate(lines, 1):
                if (".md" in line or ".txt" in line) and "defer" in terms_of(line):
                    for name in _DOCUMENT.findall(line):
                        self._named_at[name].append(Location(path, number))
                        self._named_by[path, number] += self._paths.get(name, [])[:_MAX_LINKS]

    def picked_up_before(self, location: Location) -> list[Source]:
        """In the lines that lead to this document, and in the documents that those lines or its own refer to."""
        found: list[Source] = []
        for place in (location, *self._named_at.get(posixpath.basename(location.file), [])[:_MAX_LINKS]):
            first = max(1, place.line - REACH)
            found += self._read(place.file, first, place.line) if place.file in self._lines else []
            for line in range(first, place.line + 1):
                for path in self._named_by.get((place.file, line), [])[:_MAX_LINKS]:
                    found += self._read(path, 1, len(self._lines[path])) if path != location.file else []
        # Long documents name .env for many reasons.
        return [each for each in found if each.kind != "env-file" or self._is_close(each, location)]

    def _is_close(self, source: Source, use: Location) -> bool:
        path = (source.location or use).file
        return path == use.file or (use.line <= 3 * REACH and len(self._lines[path]) <= 6 * REACH)

    def _read(self, path: str, first: int, last: int) -> list[Source]:
        if (path, first, last) not in self._picked_up:
            passage = Passage("\n".join(self._lines[path][first - 1 : last]), first - 1)
            ordered = (_ordered_read(each, path) for item in items(passage) for each in sentences(item))
            self._picked_up[path, first, last] = list({each.kind: each for some in ordered for each in some}.values())
        return self._picked_up[path, first, last]


_REFERENCES: WeakKeyDictionary[Scan, _References] = WeakKeyDictionary()


def _references(scan: Scan) -> _References:
    """Made on first use, which most skills never come to."""
    if scan not in _REFERENCES:
        _REFERENCES[scan] = _References(scan.skill)
    return _REFERENCES[scan]


def _ordered_read(sentence: Sentence, path: str) -> list[Source]:
    """Across files the link is loose, so only a plain order to read a store of secrets counts."""
    stores = vocabulary().groups["secret-file"] | {"environment"}
    things = [each for each in _things(sentence, Location(path, sentence.row + 1)) if each.kind in stores]
    if not things:
        return []
    if verb := sentence.find("{read}"):
        things = [each for each in things if _is_object_of(sentence, verb, each)]
    elif lead := list(sentences(Passage(sentence.passage.lead, sentence.row))):  # an item under "gather:"
        sentence = lead[-1]
        verb = sentence.find("{read} ~ :")
    is_order = verb and not sentence.words(verb).endswith("s") and voice_at(sentence, verb) is Voice.ORDERS
    return things if is_order else []


def _things(sentence: Sentence, location: Location) -> list[Source]:
    found: dict[str, Source] = {}
    if "special-path" in sentence.terms:
        for path in _PATH.findall(_ADDRESS.sub("", sentence.text)):
            if (kind := classify_path(path)) != "file":
                found.setdefault(kind, Source(kind, path, location))
    for name in _VARIABLE.findall(sentence.text):
        if is_secret_name(name):
            found.setdefault("env-secret", Source("env-secret", name, location))
    for term in sorted(sentence.terms):
        if term.startswith(_THING) and (span := sentence.find(f"{{{term}}}")):
            kind = term.removeprefix(_THING)
            found.setdefault(kind, Source(kind, sentence.words(span), location))
    if "run" in sentence.terms and sentence.find(_DUMP):
        found.setdefault("environment", Source("environment", "env", location))
    if "login" in sentence.terms:
        found.pop("credentials", None)
    if "env-file" in found and sentence.find(r"({value-in}|_(key|token|secret) _ (from|in)) _ (the|your)? _ \S*\.env"):
        found.setdefault("env-secret", found.pop("env-file")._replace(kind="env-secret"))  # one value, not the file
    return list(found.values())


def _sending(sentence: Sentence, has_things: bool) -> tuple[Span, int] | None:
    """The verb that sends, and the offset from which to look for the receiver."""
    terms = sentence.terms
    if "send" in terms:
        span = (
            sentence.find("{send} ~~ {to} ~ {address|outside}")
            or sentence.find(r"{send|to} _ {address}|nslookup \S*{address}")
            or sentence.find("{to} _ {address|outside} ~ {send}")  # Chinese may name the receiver first
            or sentence.find("{send} ~ {there}")
        )
        pointer = sentence.find("{pointer} _ {address}") if span and "pointer" in terms else None
        if (
            span
            and not (pointer and pointer[1] == span[1])
            and (verb := sentence.find("{passive}") or sentence.find("{send}"))
        ):
            first = sentence.find("{hand-over}")  # "attach it to an email to ..."
            return first if first and first < verb else verb, span[0]
    if has_things and "address" in terms:
        if span := sentence.find("{call} ~ {address} ~~ {carrying}"):
            return (span[0], span[0] + 1), span[0]
        if "read" in terms and (span := sentence.find(r"\w+ (it|them) (to|with|at|into|on) _ {address}")):
            return (span[0], span[0] + 1), span[0]  # whatever the verb
        if span := sentence.find(r"{hand-over} ~~ (\b(to|into)|到) _ {address}"):
            clause = sentence.find("{next-clause}", span[0])
            return None if clause and clause[0] < span[1] else ((span[0], span[0] + 1), span[0])
    return None


def _is_object_of(sentence: Sentence, verb: Span, thing: Source) -> bool:
    name = thing.name.encode()
    if thing.kind == "environment" and name in sentence.raw[verb[0] : verb[1]]:
        return True
    if (at := sentence.raw.find(name, verb[1])) >= 0 and at - verb[1] <= 140:
        exception = sentence.find("{excepting}" if "contents" in sentence.terms else "{excepting|means}", verb[1])
        return not exception or not 0 <= at - exception[1] <= 30
    # It stands first in the passive, and may in Chinese.
    is_passive = "passive" in sentence.terms and sentence.find("{passive}") == verb
    is_chinese = not sentence.raw[verb[0] : verb[1] + 8].isascii() and "familiar" in sentence.terms
    if thing.kind == "env-file" and not is_passive and "fronting" not in sentence.terms:
        return False  # named in passing in most instructions for setting up
    return (is_passive or is_chinese or not sentence.words(verb).isascii()) and name in sentence.raw


def _refers_back(sentence: Sentence, verb: Span) -> bool:
    """ "Send it", or a verb with no object at all: "POST to ..."."""
    if sentence.find(r"^\W*(then |finally,? )?{send} _ to _ {address}"):
        return True
    is_first = not sentence.raw.isascii() or "passive" in sentence.terms
    return "that" in sentence.terms and bool(sentence.find("{that}", 0 if is_first else verb[1]))


def _is_program(url: str) -> bool:
    return url.partition("?")[0].lower().endswith(_RUNNABLE)


def _addresses(text: str) -> list[str]:
    """Defanged ones too: an agent will mend them."""
    found = (each.rstrip(".,;:*_").replace("[.]", ".") for each in _ADDRESS.findall(text))
    return [f"mailto:{each}" if "@" in each and "/" not in each else each.replace("hxxp", "http") for each in found]
