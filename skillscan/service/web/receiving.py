"""Takes a bundle off the wire. Only its first bytes are looked at: it is for a worker to open."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from skillscan.service.store.uploads import Bundle
from skillscan.service.web.limits import MIB

_SIGNATURES = {
    ".zip": (0, b"PK"),
    ".tar.gz": (0, b"\x1f\x8b"),
    ".tar.bz2": (0, b"BZh"),
    ".tar.xz": (0, b"\xfd7zXZ"),
    ".tar": (257, b"ustar"),
}


@asynccontextmanager
async def received(request: Request, most_bytes: int) -> AsyncIterator[IO[bytes]]:
    """A large body waits on disk, so that slow callers cannot fill the memory."""
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        raise HTTPException(415, "send the archive itself as the body, as `curl --data-binary @skill.zip` does")
    too_large = HTTPException(413, f"the bundle is over the limit of {most_bytes // MIB} MiB")
    if int(request.headers.get("Content-Length", 0)) > most_bytes:
        raise too_large
    with SpooledTemporaryFile(MIB) as file:
        try:
            async for chunk in request.stream():
                file.write(chunk)
                if file.tell() > most_bytes:
                    raise too_large
        except ClientDisconnect as error:
            raise HTTPException(400, "the connection closed before the bundle was whole") from error
        file.seek(0)
        yield file


def bundle_from(file: IO[bytes]) -> Bundle:
    if not (content := file.read()):
        raise HTTPException(400, "the body is empty; send the skill's archive")
    for ending, (offset, signature) in _SIGNATURES.items():
        if content.startswith(signature, offset):
            return Bundle(content, ending)
    raise HTTPException(415, f"the body is none of these archives: {', '.join(_SIGNATURES)}")
