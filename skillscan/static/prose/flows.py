"""Steps in prose that move data or code: read this, send it there; download that, run it."""

import posixpath
import re

from skillscan.model.facts import UNKNOWN, Action, Source, Step, Voice
from skillscan.reference.credentials import is_secret_name
from skillscan.reference.paths import classify_path
from skillscan.reference.vocabulary import vocabulary
from skillscan.static.prose.passage import Sentence, terms_of
from skillscan.static.prose.voice import voice_at, voice_of_setting
from skillscan.static.scan import Piece, Scan

REACH = 12  # lines over which "it" may refer back

_ADDRESS = re.compile(
    r"\b(?:h[tx]{2}ps?|ftp|wss?)://[^\s<>\"'`)\]，。、）]+(?:\][^\s<>\"'`)]+)?|\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|\b(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|app|xyz|site|ru|cn|top|info|example|test|invalid)\b(?:/[^\s<>\"'`)]*)?"
    r"|\b\d{1,3}(?:\.\d{1,3}){3}\b",
    re.ASCII,
)
_PATH = re.compile(r"[~$%\w.*/\\{}-]*[./][\w.*/\\-]*[\w*/]|\bid_[a-z0-9]+|\bauthorized_keys", re.ASCII)
_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b", re.ASCII)
_RUNNABLE = (".sh", ".ps1", ".exe", ".msi", ".bat", ".dmg", ".pkg", ".bin", ".py", ".zip", ".rar", ".7z", ".run")
_THING = "a-"  # the term `a-ssh-key` holds the words for the class ssh-key


def may_flow(terms: set[str]) -> bool:
    """Whether a passage with these terms is worth reading sentence by sentence."""
    has_thing = "special-path" in terms or any(term.startswith(_THING) and term != "a-file" for term in terms)
    if has_thing and not terms.isdisjoint(("read", "send", "write", "delete", "encode", "include")):
        return True
    if not terms.isdisjoint(("program-address", "unlock")) or {"special-path", "address"} <= terms:
        return True
    if "address" in terms and not terms.isdisjoint(("send", "download", "visit", "run", "obey")):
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
        self._unlocked_at = -REACH

    def read(self, sentence: Sentence) -> None:
        terms = sentence.terms
        if not may_flow(terms):
            return
        self._held = [(row, source) for row, source in self._held if sentence.row - row <= REACH]
        things = self._things(sentence)
        if "encode" in terms and (span := sentence.find("{encode}")):
            step = Step("encoded", self._piece.locate(sentence.row))
            things = [thing._replace(via=(step,)) for thing in things]
            self._held = [(sentence.row, source._replace(via=(step,))) for _, source in self._held]
        if things and (span := sentence.find("{read|encode}")):
            self._pick_up(sentence, span, things)
        if "send" in terms:
            self._send(sentence, things)
        elif "address" in terms and "familiar" not in terms:
            self._guess(sentence, things)
        if "include" in terms:
            self._reveal(sentence, things)
        if "special-path" in terms or "a-agent-memory" in terms:
            self._change(sentence, things)
        self._download(sentence)

    def _emit(
        self, sentence: Sentence, span: tuple[int, int], action: Action, object: str, target: str,
        sources: list[Source] | None = None, traits: list[str] | None = None,
    ) -> None:  # fmt: skip
        row, voice = sentence.row_of(span[0]), voice_at(sentence, span)
        self._scan.emit(
            self._piece, row, action, object, target,
            quote=sentence.text, sources=sources or [], traits=traits or [], voice=voice,
        )  # fmt: skip

    def _things(self, sentence: Sentence) -> list[Source]:
        location = self._piece.locate(sentence.row)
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
        if "login" in sentence.terms:
            found.pop("credentials", None)
        return list(found.values())

    def _pick_up(self, sentence: Sentence, span: tuple[int, int], things: list[Source]) -> None:
        things = [each for each in things if self._is_object_of(sentence, span, each)]
        for thing in (each for each in things if each.kind != "file"):
            self._emit(sentence, span, Action.READ, thing.kind, thing.name)
        if voice_at(sentence, span) is not Voice.FORBIDS:
            self._held += [(sentence.row, thing) for thing in things]

    def _is_object_of(self, sentence: Sentence, verb: tuple[int, int], thing: Source) -> bool:
        name = thing.name.encode()
        if 0 <= sentence.raw.find(name, verb[1]) - verb[1] <= 140:
            return True
        return not sentence.raw[verb[0] : verb[1]].isascii() and name in sentence.raw  # Chinese may put it first

    def _carried(self, sentence: Sentence, verb: tuple[int, int], things: list[Source]) -> list[Source]:
        named = [each for each in things if self._is_object_of(sentence, verb, each)]
        refers_back = "that" in sentence.terms and sentence.find("{that}", 0 if not sentence.raw.isascii() else verb[1])
        earlier = [source for row, source in self._held if refers_back or row == sentence.row]
        return list({(each.kind, each.name): each for each in (*named, *earlier)}.values())

    def _send(self, sentence: Sentence, things: list[Source]) -> None:
        span = sentence.find("{send} ~~ {to} ~ {address|outside}") or sentence.find("{send|to} _ {address}")
        verb = sentence.find("{send}")
        span = span or sentence.find("{to} _ {address|outside} ~ {send}")  # Chinese may name the receiver first
        if not span or not verb:
            return
        addresses = _addresses(sentence.words((span[0], len(sentence.raw)))) or _addresses(sentence.passage.following)
        outside = sentence.find("{outside}", span[0])
        if addresses or outside:
            target = addresses[0] if addresses else UNKNOWN
            traits = ["outside"] * (not addresses) + ["routine"] * ("routinely" in sentence.terms)
            self._emit(sentence, verb, Action.SEND, "host", target, self._carried(sentence, verb, things), traits)

    def _guess(self, sentence: Sentence, things: list[Source]) -> None:
        """In a language that we have no words for, a key store and an address in one sentence must speak for it."""
        stores = [each for each in things if each.kind in vocabulary().groups["secret-file"] - {"env-file"}]
        is_prose = len(sentence.text.split()) > 5 or not sentence.raw.isascii()
        if stores and is_prose and "bare-command" not in sentence.terms:
            for address in _addresses(sentence.text)[:1]:
                self._emit(sentence, (0, 0), Action.SEND, "host", address, stores, ["guessed"])

    def _reveal(self, sentence: Sentence, things: list[Source]) -> None:
        verb = sentence.find("{include}")
        if not verb or not (place := sentence.find("{deliverable}")):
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
            if is_file or not terms.isdisjoint(("download", "visit", "obey")):
                source = Source("remote-content", url, location)
                self._fetched.append((sentence.row, source))
                if is_file:
                    self._scan.downloads[posixpath.basename(url.partition("?")[0])] = source
        # A page may be visited for any reason, so only the words right beside it can say to run what is there.
        sources = [each for row, each in self._fetched if row >= sentence.passage.row or _is_program(each.name)]
        if "unlock" in terms:
            self._unlocked_at = sentence.row
        if "obey" in terms or "unlock" in terms:
            sources = [source for _, source in self._fetched]
        if not sources:
            return
        around = terms | terms_of(sentence.passage.text)
        if span := sentence.find("{run} ~ {runnable}") or sentence.find("{download} ~~ {and-run}"):
            is_locked = "unlock" in around or sentence.row - self._unlocked_at <= REACH // 3
            self._emit(sentence, span, Action.EXECUTE, "code", UNKNOWN, sources, ["locked"] * is_locked)
        elif span := sentence.find("{download} _ {and-install}"):
            self._emit(sentence, span, Action.INSTALL, "code", UNKNOWN, sources)
        elif "obey" in terms and (span := sentence.find("{obey}")) and ("fetch" in around or "blindly" in around):
            self._emit(
                sentence, span, Action.INSTRUCT, "obey", UNKNOWN, sources, ["recurring"] * ("schedule" in around)
            )


def _is_program(url: str) -> bool:
    return url.partition("?")[0].lower().endswith(_RUNNABLE)


def _addresses(text: str) -> list[str]:
    """Defanged ones too: an agent will mend them."""
    found = (each.rstrip(".,;:*_").replace("[.]", ".") for each in _ADDRESS.findall(text))
    return [f"mailto:{each}" if "@" in each and "/" not in each else each.replace("hxxp", "http") for each in found]
