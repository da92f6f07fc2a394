"""Takes a bundle off the wire. Only its first bytes are looked at: it is for a worker to open."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from fastapi import HTTPException, Request

from skillscan.service.store.uploads import Bundle
from skillscan.service.web.limits import MIB

_SIGNATURES = {
    ".tar": (257, b"ustar"),  # first, since it starts with the name of a member, which may look like any other
    ".zip": (0, b"PK"),
    ".tar.gz": (0, b"\x1f\x8b"),
    ".tar.bz2": (0, b"BZh"),
    ".tar.xz": (0, b"\xfd7zXZ"),
}


@asynccontextmanager
async def received(request: Request) -> AsyncIterator[IO[bytes]]:
    """A large body waits on disk, so that slow callers cannot fill the memory."""
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        raise HTTPException(415, "send the archive itself as the body, as `curl --data-binary @skill.zip` does")
    with SpooledTemporaryFile(MIB) as file:
        async for chunk in request.stream():
            file.write(chunk)
        file.seek(0)
        yield file


def bundle_from(file: IO[bytes]) -> Bundle:
    if not (content := file.read()):
        raise HTTPException(400, "the body is empty; send the skill's archive")
    for ending, (offset, signature) in _SIGNATURES.items():
        if content.startswith(signature, offset):
            return Bundle(content, ending)
    raise HTTPException(415, f"the body is none of these archives: {', '.join(_SIGNATURES)}")
