"""How much, and how often, a caller may send."""

import math
import time

from fastapi import HTTPException
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from skillscan.service.models import Token

MIB = 1024**2
SMALL_BODY_BYTES = 64 * 1024  # of any request but an upload
REQUESTS_PER_UPLOAD = 20  # room to poll, and to fetch what came of it


class Limits:
    """Rates are counted by holder and role, so a second token buys nothing. Each server counts for itself."""

    def __init__(self, bundle_mib: int, uploads_a_minute: int) -> None:
        self.bundle_bytes = bundle_mib * MIB
        self._uploads = uploads_a_minute
        self._counter = FixedWindowRateLimiter(MemoryStorage())

    def count_request(self, token: Token) -> None:
        self._count(token, "requests", self._uploads * REQUESTS_PER_UPLOAD)

    def count_upload(self, token: Token) -> None:
        self._count(token, "uploads", self._uploads)

    def _count(self, token: Token, what: str, most: int) -> None:
        limit, key = RateLimitItemPerMinute(most), (what, token.role, token.holder)
        if not self._counter.hit(limit, *key):
            wait = max(1, math.ceil(self._counter.get_window_stats(limit, *key).reset_time - time.time()))
            cause = f"over the limit of {most:,} {what} a minute; try again in {wait} s"
            raise HTTPException(429, cause, {"Retry-After": str(wait)})
