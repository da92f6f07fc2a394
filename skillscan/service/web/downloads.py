"""What both the API and the pages hand out of an upload."""

from functools import partial
from tempfile import TemporaryFile
from typing import Literal

from anyio import to_thread
from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from skillscan.model.report import Report
from skillscan.reports.formats import render
from skillscan.reports.style import Style
from skillscan.service.models import Upload
from skillscan.service.store import scans, uploads
from skillscan.service.web.access import scan_of
from skillscan.service.web.limits import BUNDLES_IN_MEMORY
from skillscan.service.web.service import Service

Format = Literal["json", "text", "sarif", "html", "markdown", "navigator"]

MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "text": "text/plain",
    "sarif": "application/sarif+json",
    "html": "text/html",
    "markdown": "text/markdown",
    "navigator": "application/json",
}
# A report quotes a hostile skill. Should its escaping ever fail, it still has an origin of its own, and no session.
_SEALED = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'"}
_PIECE_BYTES = 256 * 1024


def latest_report(service: Service, upload: Upload) -> Report:
    with service.engine.connect() as connection:
        return scans.report_of(connection, scan_of(upload))


def report(service: Service, upload: Upload, form: Format) -> Response:
    found = latest_report(service, upload)
    text = "".join(render(form, found.scanner, found.skills, len(found.skills), Style()))
    return Response(text, media_type=MEDIA_TYPES[form], headers=_SEALED)


async def bundle(service: Service, upload: Upload) -> Response:
    """It waits on disk, so that slow callers cannot fill the memory."""

    def respond() -> Response:
        with service.engine.connect() as connection:
            content, ending = uploads.bundle_of(connection, upload.sha256)
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        file.write(content)
        file.seek(0)
        name = f"{upload.id}{ending}"
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(len(content))}
        pieces = iter(partial(file.read, _PIECE_BYTES), b"")
        return StreamingResponse(pieces, 200, headers, "application/octet-stream", BackgroundTask(file.close))

    return await to_thread.run_sync(respond, limiter=BUNDLES_IN_MEMORY)
