"""Finds the hosts and secrets that a finding's message names. A hostile skill may have thousands of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable


class Subjects:
    def __init__(self, names: Iterable[str]) -> None:
        self._words = {name: _words(name) for name in names}
        uses = Counter(word for words in self._words.values() for word in words)
        self._by_rarest_word: dict[str, list[str]] = defaultdict(list)
        for name, words in self._words.items():
            self._by_rarest_word[min(words, key=uses.__getitem__, default="")].append(name)

    def named_in(self, message: str) -> frozenset[str]:
        """In whole words: `data.example` does not name `a.example`."""
        words = _words(message)
        likely = (name for word in ("", *words) for name in self._by_rarest_word.get(word, ()))
        return frozenset(name for name in likely if name in message and self._words[name] <= words)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
