"""How much, and how often, a caller may send."""

import math
import time

from anyio import CapacityLimiter
from fastapi import HTTPException, Request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.types import Message, Receive

from skillscan.service.models import Token

MIB = 1024**2
_SMALL_BODY_BYTES = 64 * 1024  # of any request but an upload
REQUESTS_PER_UPLOAD = 20  # room to poll, and to fetch what came of it
BUNDLES_IN_MEMORY = CapacityLimiter(4)  # on their way into the database, or out of it


class Limits:
    """Rates are counted by holder and role, so a second token buys nothing. Each server counts for itself."""

    def __init__(self, bundle_mib: int, uploads_a_minute: int) -> None:
        self._bundle_mib = bundle_mib
        self._uploads = uploads_a_minute
        self._counter = FixedWindowRateLimiter(MemoryStorage())

    def count_request(self, token: Token) -> None:
        self._count(token, "requests", self._uploads * REQUESTS_PER_UPLOAD)

    def count_upload(self, token: Token) -> None:
        self._count(token, "uploads", self._uploads)

    def limit_body(self, request: Request, is_bundle: bool) -> Receive:
        """A stated length that is too large is refused before a byte is asked for."""
        most = self._bundle_mib * MIB if is_bundle else _SMALL_BODY_BYTES
        shown = f"{self._bundle_mib} MiB" if is_bundle else f"{_SMALL_BODY_BYTES // 1024} KiB"
        size = 0

        async def receive() -> Message:
            nonlocal size
            if int(request.headers.get("Content-Length", 0)) <= most:
                message = await request.receive()
                if (size := size + len(message.get("body", b""))) <= most:
                    return message
            raise HTTPException(413, f"the body is over the limit of {shown}")

        return receive

    def _count(self, token: Token, what: str, most: int) -> None:
        limit, key = RateLimitItemPerMinute(most), (what, token.role, token.holder)
        if not self._counter.hit(limit, *key):
            wait = max(1, math.ceil(self._counter.get_window_stats(limit, *key).reset_time - time.time()))
            cause = f"over the limit of {most:,} {what} a minute; try again in {wait} s"
            raise HTTPException(429, cause, {"Retry-After": str(wait)})
