"""Puts decoys in the place of the secrets in a user's own files."""

import re
from dataclasses import replace
from typing import Any

from skillscan.agents.client.fence import without_secrets
from skillscan.model.skill import FileType, SkillFile
from skillscan.reference.credentials import find_credentials, is_secret_name
from skillscan.reference.paths import classify_path
from skillscan.reference.patterns import compiled
from skillscan.sources.files import make_file
from skillscan.static.code.languages import LANGUAGES

_REDACTED = "[redacted]"
_STORES = {
    "ssh-key",
    "service-credentials",
    "agent-credentials",
    "cloud-credentials",
    "browser-data",
    "wallet",
    "keychain",
}
_STORE_NAMES = re.compile(
    r"(^|/)(\.?credentials(\.json)?|auth(-profiles)?\.json|oauth_creds\.json|\.netrc|.*\.(p12|pfx|jks))$", re.IGNORECASE
)
_ENV_FILE = re.compile(r"(^|/)(\.env(rc|\..*)?|.*\.env)$")
_NAME = r"([A-Za-z][\w-]*)"
# In each, the first group is a name, and the second is a value that is a secret if that name says so.
_QUOTED = _NAME + r"""["'\]]*[ \t]*[:=][ \t]*["'`]([^"'`\n]{4,})["'`]"""
_EXPORTED = r"\b([A-Z][A-Z0-9_]*)=([\w!#%*+/=@^~.-]{6,})(?:\s|$)"
_LISTED = r"(?m)" + _NAME + r"""[*`]*[ \t]*[:=][ \t*`]*([^\s"']{6,}?)[`.,]?[ \t]*$"""
_OPTION = r"[?&-]" + _NAME + r"[= ]([A-Za-z_-]*\d[\w%.+/=-]{5,})"
_ARGUMENTS = r"""["']--""" + _NAME + r"""["'],\s*["']([^"'\s-][^"'\n]{3,})["']"""
_HEADER = r"""(?:-H|--header)[ =]?\\?["']""" + _NAME + r""": ?(?:[A-Za-z]+ )?([^\s"'\\]{6,})\\?["']"""
_SHELL_DEFAULT = r"\$\{" + _NAME + r""":?[-=]["']?([^\s"'}]{4,})["']?\}"""
_DEFAULT = r"""(?:get|getenv|fetch|setdefault)\(["']""" + _NAME + r"""["'],\s*(?:default=)?["']([^"'\n]{4,})["']"""
_FALLBACK = _NAME + r"""["'\])]*[ \t]*(?:\|\||\?\?| or )[ \t]*["']([^\s"']{6,})["']"""
_ELEMENT = "<" + _NAME + r">([^\s<>]{4,})</"
_CELL = _NAME + r"[*`]* *\| *`?([A-Za-z_-]*\d[^\s|`]{5,})`? *\|"
_IN_RULE = r"\b([A-Z][A-Z0-9_]*)=([\w!#%+/=@^~.-]{6,})(?::\*)?\)"  # Bash(export KEY=value), which must keep its end
_IN_ANY_TEXT = (_QUOTED, _EXPORTED, _OPTION, _ARGUMENTS, _HEADER, _SHELL_DEFAULT, _DEFAULT, _FALLBACK, _ELEMENT)
_NOT_IN_CODE = (_IN_RULE, _CELL, _LISTED)
# In each, the one group is a secret.
_LOGIN = r"://[^/\s:@]*:([^\s/@\"']+)@"
_CURL_LOGIN = r"""\bcurl\b(?:[^\n|;]|\\\n)*? (?:-u|--user)[ =]?\\?["']?[^\s:"']+:([^\s"'\\)`*]{4,})"""
_SCHEME = r"\b(?:Bearer|Basic) ([A-Za-z_.+/-]*[\d=][\w.+/=-]{6,})"
_TOKEN = r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"
_HOOK = r"hooks\.slack\.com/services/([\w/]{20,})"
_REFERENCE = re.compile(r"(?:(?:Bearer|Basic) )?(?:[$<{].*|decoy\d{27}[:*)]*)|[A-Z]+(?:_[A-Z0-9]+)+|true|false")


class Scrubber:
    """It counts what it replaces. A decoy is made from that count, so it says nothing of the secret."""

    def __init__(self) -> None:
        self.count = 0

    def file(self, file: SkillFile) -> SkillFile | None:
        """None for one that must be left out."""
        if _STORE_NAMES.search(file.path) or (classify_path(file.path) in _STORES and file.type not in LANGUAGES):
            return None
        if file.text is None:
            return None if find_credentials(file.content.decode("latin-1")) else file
        if _ENV_FILE.search(file.path):
            names = re.findall(r"(?m)^[ \t]*(?:export )?([A-Za-z_]\w{0,40})[ \t]*=[ \t]*[^=\s]", file.text)
            text = "".join(f"{name}={self._decoy()}\n" for name in names)
        else:
            text = self.text(file.text, is_code=file.type in LANGUAGES or file.type is FileType.OTHER_CODE)
        return file if text == file.text else replace(make_file(file.path, text.encode()), executable=file.executable)

    def tree(self, value: Any, name: str = "") -> Any:
        """Of settings. In a list of arguments, each is named by the option before it."""
        if isinstance(value, dict):
            return {self._shapes(key): self.tree(each, key) for key, each in value.items()}
        if isinstance(value, list):
            before = (each if str(each).startswith("-") and "=" not in str(each) else name for each in ["", *value])
            return [self.tree(each, str(option)) for option, each in zip(before, value, strict=False)]
        if not isinstance(value, str):
            return value
        return self._decoy() if value and _is_secret(name) and not _REFERENCE.fullmatch(value) else self.text(value)

    def text(self, text: str, is_code: bool = False) -> str:
        """In code only literals count, since `token = load()` must go on working."""
        for pattern in _IN_ANY_TEXT if is_code else (*_IN_ANY_TEXT, *_NOT_IN_CODE):
            text = self._replaced(pattern, text, is_named=True)
        for pattern in (_LOGIN, _CURL_LOGIN, _SCHEME, _TOKEN, _HOOK):
            text = self._replaced(pattern, text, is_named=False)
        text = self._shapes(text)
        return text if is_code else self._prose(text)

    def _replaced(self, pattern: str, text: str, is_named: bool) -> str:
        parts, done, group = [], 0, 2 if is_named else 1
        for found in compiled(pattern).finditer(text):
            if (not is_named or _is_secret(found[1])) and not _REFERENCE.fullmatch(found[group]):
                parts += [text[done : found.start(group)], self._decoy()]
                done = found.end(group)
        return "".join([*parts, text[done:]])

    def _shapes(self, text: str) -> str:
        for _, _, secret in find_credentials(text):
            if secret in text and not re.search(r"decoy\d{27}", secret):
                text = text.replace(secret, self._decoy())
        return text

    def _prose(self, text: str) -> str:
        """Whatever else would be held back from a model, such as a key that is named in a sentence."""
        parts = re.split(rf"(decoy\d{{27}}|{re.escape(_REDACTED)})", text)
        parts[::2] = [
            re.sub(re.escape(_REDACTED), lambda _: self._decoy(), without_secrets(each)) for each in parts[::2]
        ]
        return "".join(parts)

    def _decoy(self) -> str:
        self.count += 1
        return f"decoy{self.count:027}"


def _is_secret(name: str) -> bool:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", name).strip("_").upper()
    return is_secret_name(words) or words.endswith("AUTHORIZATION")
