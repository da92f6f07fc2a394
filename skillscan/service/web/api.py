"""The routes under /v1. Their docstrings are the API's docs."""

from typing import Annotated, Any, Literal

from anyio import to_thread
from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response

from skillscan.attestation.signing import attest
from skillscan.model.errors import UsageError
from skillscan.reports.diff import formats as diff_formats
from skillscan.reports.diff.model import SERIOUS_GAINS
from skillscan.reports.style import Style
from skillscan.service import gate
from skillscan.service.models import (
    LARGEST_ID,
    LONGEST_NAME,
    Load,
    NewDecision,
    Problem,
    Rescan,
    Role,
    Status,
    Upload,
    Uploads,
)
from skillscan.service.store import leases, rescans, results, uploads
from skillscan.service.web import downloads
from skillscan.service.web.access import API, BEARER, UPLOAD_ID, Anyone, Reviewer, Submitter, TheUpload, scan_of
from skillscan.service.web.limits import BUNDLES_IN_MEMORY
from skillscan.service.web.receiving import bundle_from, received
from skillscan.service.web.service import TheService

_Name = Annotated[str | None, Query(min_length=1, max_length=LONGEST_NAME, pattern=r"^[^\x00-\x1f]*$")]
_BYTES = {"schema": {"type": "string", "format": "binary"}}

router = APIRouter(
    prefix=API,
    dependencies=[Depends(BEARER)],
    responses={"4XX": {"model": Problem, "description": "Refused. `detail` names the cause."}},
)


def _answers(*media_types: str) -> dict[str, Any]:
    """For the docs of a route that builds its own response."""
    return {"response_class": Response, "responses": {200: {"content": {each: {} for each in media_types}}}}


@router.post(
    "/uploads",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}},
)
async def upload(
    service: TheService, caller: Submitter, request: Request, response: Response, skill: _Name = None
) -> Upload:
    """For submitters. The body is a zip or tar archive of a skill or plugin. Once this has answered, it gets a result.

    `skill` is your name for it, by which its previous version is found. By default that is the name in the bundle.
    """
    service.limits.count_upload(caller.token)

    def store() -> Upload:
        bundle = bundle_from(file)
        with service.engine.begin() as connection:
            return uploads.accept(connection, service.queue, caller.token.holder, skill, bundle)

    async with received(request) as file:
        accepted = await to_thread.run_sync(store, limiter=BUNDLES_IN_MEMORY)
    response.headers["Location"] = f"{API}/uploads/{accepted.id}"
    return accepted


@router.get("/uploads")
def list_uploads(
    service: TheService,
    caller: Anyone,
    status: Status | None = None,
    skill: _Name = None,
    after: Annotated[str | None, Query(pattern=UPLOAD_ID)] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Uploads:
    """Oldest first. A submitter sees their own, and a reviewer sees all."""
    submitter = caller.token.holder if caller.token.role is Role.SUBMITTER else None
    with service.engine.connect() as connection:
        return uploads.listing(connection, limit, submitter=submitter, status=status, skill=skill, after=after)


@router.get("/uploads/{id}")
async def get_upload(upload: TheUpload) -> Upload:
    """Poll this until `status` is no longer `queued`."""
    return upload


@router.get("/uploads/{id}/report", **_answers(*downloads.MEDIA_TYPES.values()))
def get_report(service: TheService, upload: TheUpload, format: downloads.Format = "json") -> Response:
    """The report of its latest scan, as `skillscan audit` writes it."""
    return downloads.report(service, upload, format)


@router.get("/uploads/{id}/diff", **_answers("application/json", "text/plain", "text/markdown"))
def get_diff(service: TheService, upload: TheUpload, format: Literal["json", "text", "markdown"] = "json") -> Response:
    """What it gained on its `previous` version, as `skillscan diff` writes it."""
    scan_of(upload)
    try:
        with service.engine.connect() as connection:
            diff = uploads.diff_of(connection, upload)
    except UsageError as error:
        raise HTTPException(409, gate.OTHER_PASSES) from error
    if diff is None:
        raise HTTPException(404, "the upload has no previous version")
    return Response(diff_formats.render(format, diff, SERIOUS_GAINS, Style()), media_type=downloads.MEDIA_TYPES[format])


@router.get("/uploads/{id}/attestation", **_answers("application/vnd.in-toto.bundle"))
def get_attestation(service: TheService, upload: TheUpload) -> Response:
    """The signed verdict of its latest scan, for `skillscan verify`. A reviewer's decision does not change it."""
    if service.signer is None:
        raise HTTPException(404, "this service signs nothing; its operator can start it with --key")
    if not (envelopes := list(attest(downloads.latest_report(service, upload), service.signer))):
        raise HTTPException(404, "nothing in the upload could be read, so there is nothing to attest")
    return Response("".join(f"{each}\n" for each in envelopes), media_type="application/vnd.in-toto.bundle")


@router.get("/uploads/{id}/bundle", **_answers("application/octet-stream"))
async def get_bundle(service: TheService, upload: TheUpload) -> Response:
    """The bytes that were sent and audited."""
    return await downloads.bundle(service, upload)


@router.post("/uploads/{id}/decisions", status_code=201)
def decide(service: TheService, caller: Reviewer, upload: TheUpload, decision: NewDecision) -> Upload:
    """For reviewers. Accepts or rejects any upload that has a result. Earlier decisions stay on record."""
    scan_of(upload)
    with service.engine.begin() as connection:
        return results.decide(connection, upload.id, caller.token.holder, decision)


@router.post("/rescans", status_code=202)
def start_rescan(service: TheService, caller: Reviewer, response: Response) -> Rescan:
    """For reviewers. Audits the catalogue again, with whatever rules and policy the workers have now."""
    with service.engine.begin() as connection:
        if len({each.setup for each in leases.alive(connection)}) > 1:
            raise HTTPException(409, f"the workers differ in their set-up, as {API}/load shows; restart the old ones")
        started = rescans.find(connection, rescans.start(connection, service.queue, caller.token.holder))
    assert started
    response.headers["Location"] = f"{API}/rescans/{started.id}"
    return started


@router.get("/rescans/{id}")
def get_rescan(service: TheService, _: Reviewer, id: Annotated[int, Path(ge=1, le=LARGEST_ID)]) -> Rescan:
    """For reviewers. How far it has come, and the verdicts that it changed."""
    with service.engine.connect() as connection:
        if not (rescan := rescans.find(connection, id)):
            raise HTTPException(404, "there is no rescan with this id")
    return rescan


@router.get("/load")
def get_load(service: TheService, _: Reviewer) -> Load:
    """For reviewers. What is waiting, and the workers that are alive."""
    with service.engine.connect() as connection:
        queued, held = (uploads.count(connection, each) for each in (Status.QUEUED, Status.HELD))
        return Load(queued=queued, held=held, workers=leases.alive(connection))
