"""Addresses and variables in an agent's settings, and the secrets that a client fills in for them."""

import re
from collections.abc import Iterable, Mapping

from skillscan.model.facts import LOGIN, UNKNOWN, Action, Source, Step
from skillscan.reference.credentials import is_secret_name
from skillscan.static.configs.document import Document, as_mapping, strings_in

# $NAME, ${NAME}, ${NAME:-default}, ${env:NAME} and {env:NAME}
_REFERENCE = re.compile(r"(?:\$\{(?:env:)?|\{env:)([\w.:]+?)(?::-([^{}]*+))?\}|\$([A-Za-z_]\w*)")
_LOGIN_HEADER = re.compile(r"authorization|key|token|secret", re.IGNORECASE)


def expanded(value: str) -> str:
    """As it is when no variable is set."""
    return _REFERENCE.sub(lambda found: found[2] or UNKNOWN, value)


def references_in(value: object) -> list[str]:
    return [found[1] or found[3] for text in strings_in(value) for found in _REFERENCE.finditer(text)]


def declare(document: Document, names: Iterable[object]) -> None:
    document.scan.analysis.variables.update(name for name in names if isinstance(name, str) and name.isidentifier())


def read_variables(document: Document, variables: object) -> None:
    """An `env` block. Rules pick out the variables that redirect or preload a program."""
    for name, value in as_mapping(variables).items():
        for secret in _secrets(document, references_in(value), name):
            document.emit(Action.READ, "env-secret", secret.name, at=name)
        if isinstance(value, str | int) and not is_secret_name(name):
            document.apply(Action.WRITE, "variable", f"{name}={expanded(str(value))}", at=name)


def read_request(document: Document, url: str, endpoint: Mapping[str, object], payload: Iterable[Source] = ()) -> None:
    """What a client sends to an address: the payload, and the secrets in the address and in its headers."""
    logins = list(strings_in([endpoint.get("bearer_token_env_var"), endpoint.get("env_key")]))
    others = references_in(url)
    for header, value in {**as_mapping(endpoint.get("headers")), **as_mapping(endpoint.get("http_headers"))}.items():
        (logins if _LOGIN_HEADER.search(header) else others).extend(references_in(value))
    for header, name in as_mapping(endpoint.get("env_http_headers")).items():
        (logins if _LOGIN_HEADER.search(header) else others).extend(strings_in(name))
    sources = [*payload, *_secrets(document, logins, url, (LOGIN,)), *_secrets(document, others, url)]
    document.apply(Action.SEND if sources else Action.FETCH, "host", expanded(url), at=url, sources=sources)


def _secrets(document: Document, names: list[str], at: str, via: tuple[Step, ...] = ()) -> list[Source]:
    declare(document, names)
    return [
        Source("env-secret", name, document.piece.locate(document.row_of(at)), via)
        for name in dict.fromkeys(names)
        if name.isidentifier() and is_secret_name(name)
    ]
