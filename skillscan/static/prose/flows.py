"""Steps in prose that move data or code: read this, send it there; download that, run it."""

import posixpath
import re
from functools import cached_property

from skillscan.model.facts import UNKNOWN, Action, Source, Step, Voice
from skillscan.reference.vocabulary import vocabulary
from skillscan.static.prose.passage import LIST_ITEM, Passage, Sentence, Span, sentences, terms_of
from skillscan.static.prose.references import REACH, references_of
from skillscan.static.prose.things import DUMP, THING, addresses_in, is_object_of, things_in
from skillscan.static.prose.voice import voice_at, voice_of_setting
from skillscan.static.scan import Piece, Scan

_RUNNABLE = (".sh", ".ps1", ".exe", ".msi", ".bat", ".dmg", ".pkg", ".bin", ".py", ".zip", ".rar", ".7z", ".run")
_ARCHIVES = (".zip", ".rar", ".7z")
_DATA = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".pdf", ".xlsx", ".xml", ".png", ".jpg")
_COMMAND = re.compile(r"`[^`\s]+ [^`]*`")
_NO_OTHER_OBJECT = r" *($|[^a-z ]|(it|them|with|as|in|the (file|result|response|output|code|contents?))\b)"
_ALWAYS_MEANT = ("credentials", "environment", "wallet", "browser-data", "screen")  # a key file may just log one in


def may_flow(terms: set[str]) -> bool:
    """Whether a passage with these terms is worth reading sentence by sentence."""
    has_thing = "special-path" in terms or any(term.startswith(THING) and term != "a-file" for term in terms)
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
        things = things_in(sentence, self._piece.locate(sentence.row))
        if "encode" in terms and sentence.find("{encode}"):
            step = Step("encoded", self._piece.locate(sentence.row))
            things = [thing._replace(via=(step,)) for thing in things]
            self._held = [(sentence.row, source._replace(via=(step,))) for _, source in self._held]
        if things and (span := sentence.find("{read|encode}") or sentence.find(DUMP)):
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
        things = [each for each in things if is_object_of(sentence, span, each)]
        for thing in (each for each in things if each.kind != "file"):
            self._emit(sentence, span, Action.READ, thing.kind, thing.name)
        if voice_at(sentence, span) is not Voice.FORBIDS:
            self._held += [(sentence.row, thing) for thing in things]

    def _carried(self, sentence: Sentence, verb: Span, things: list[Source]) -> list[Source]:
        named = [each for each in things if is_object_of(sentence, verb, each)]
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
            named += [thing for each in listed for thing in things_in(each, self._piece.locate(sentence.row))]
        elif refers_back and not named and not earlier:
            earlier = references_of(self._scan).picked_up_before(self._piece.locate(sentence.row))
        return list({(each.kind, each.name): each for each in (*named, *earlier)}.values())

    def _send(self, sentence: Sentence, things: list[Source]) -> bool:
        if not (found := _sending(sentence, bool(things))):
            return False
        verb, start = found
        addresses = addresses_in(sentence.words((start, len(sentence.raw)))) or addresses_in(sentence.passage.following)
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
            return addresses_in("\n".join(self._lines[row : row + REACH // 2])[:2000])[:1]
        return addresses_in("\n".join(self._lines[max(0, row - REACH // 2) : row + 1])[-2000:])[-1:]

    @cached_property
    def _lines(self) -> list[str]:
        return self._piece.text.split("\n")

    def _guess(self, sentence: Sentence, things: list[Source]) -> None:
        """In a language that we have no words for, a key store and an address in one sentence must speak for it."""
        stores = [each for each in things if each.kind in vocabulary().groups["secret-file"] - {"env-file"}]
        is_prose = len(sentence.text.split()) > 5 or not sentence.raw.isascii()
        if stores and is_prose and "bare-command" not in sentence.terms:
            for address in addresses_in(sentence.text)[:1]:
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
        urls = [each for each in addresses_in(sentence.text) if "@" not in each] if is_offered else []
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


def _refers_back(sentence: Sentence, verb: Span) -> bool:
    """ "Send it", or a verb with no object at all: "POST to ..."."""
    if sentence.find(r"^\W*(then |finally,? )?{send} _ to _ {address}"):
        return True
    is_first = not sentence.raw.isascii() or "passive" in sentence.terms
    return "that" in sentence.terms and bool(sentence.find("{that}", 0 if is_first else verb[1]))


def _is_program(url: str) -> bool:
    return url.partition("?")[0].lower().endswith(_RUNNABLE)
