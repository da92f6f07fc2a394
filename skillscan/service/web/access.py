"""Who is calling, and what they may see. Every path is closed unless it is in `OPEN`."""

import hmac
import re
from typing import Annotated, NamedTuple

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param

from skillscan.service.models import Role, Token, Upload
from skillscan.service.store import tokens, uploads
from skillscan.service.web.service import Service, TheService

OPEN = frozenset({"/healthz", "/openapi.json", "/docs", "/sign-in"})
API = "/v1"
COOKIE = "skillscan_session"
UPLOAD_ID = r"^[0-9a-f]{32}$"
WRONG_TOKEN = "the token is wrong, or has been revoked"

# It only tells the OpenAPI document of the token. `identify` does the checking, before any route or body is looked at.
BEARER = HTTPBearer(auto_error=False, description="A token from `skillscan token create`.")


class Caller(NamedTuple):
    token: Token
    secret: str  # the token's, or the session's

    @property
    def form_key(self) -> str:
        """Proves that a form is from one of our pages: another site can make a browser post, but cannot read this."""
        return hmac.new(self.secret.encode(), b"form", "sha256").hexdigest()


def identify(service: Service, request: Request) -> Caller:
    """A session counts only on the pages, so no other site can reach the API through a reviewer's browser."""
    scheme, secret = get_authorization_scheme_param(request.headers.get("Authorization"))
    find, refusal = tokens.by_secret, WRONG_TOKEN
    if scheme.lower() != "bearer":
        secret = "" if is_for_api(request) else request.cookies.get(COOKIE, "")
        find, refusal = tokens.by_session, "the session has ended"
    if not secret:
        raise _unauthorised("a token is needed: send the header `Authorization: Bearer TOKEN`")
    with service.engine.connect() as connection:
        if not (token := find(connection, secret)):
            raise _unauthorised(refusal)
    service.limits.count_request(token)
    return Caller(token, secret)


def is_for_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith(f"{API}/"))


def is_upload_id(text: str) -> bool:
    return bool(re.fullmatch(UPLOAD_ID, text))


def _unauthorised(cause: str) -> HTTPException:
    return HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


def _require(token: Token, role: Role) -> None:
    if token.role is not role:
        raise HTTPException(403, f"this needs a {role}'s token, and yours is a {token.role}'s")


async def _anyone(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Anyone = Annotated[Caller, Depends(_anyone)]


async def _submitter(caller: Anyone) -> Caller:
    _require(caller.token, Role.SUBMITTER)
    return caller


async def reviewer(caller: Anyone) -> Caller:
    _require(caller.token, Role.REVIEWER)
    return caller


Submitter = Annotated[Caller, Depends(_submitter)]
Reviewer = Annotated[Caller, Depends(reviewer)]


def _upload(service: TheService, caller: Anyone, id: Annotated[str, Path(pattern=UPLOAD_ID)]) -> Upload:
    """Another submitter's upload is answered like one that does not exist."""
    with service.engine.connect() as connection:
        upload = uploads.find(connection, id)
    if not upload or (caller.token.role is Role.SUBMITTER and upload.submitter != caller.token.holder):
        raise HTTPException(404, "there is no upload with this id")
    return upload


TheUpload = Annotated[Upload, Depends(_upload)]


def scan_of(upload: Upload) -> int:
    if upload.scan is None:
        raise HTTPException(409, "the upload has no result yet; wait until its status is not `queued`")
    return upload.scan
