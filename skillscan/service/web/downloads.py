"""What both the API and the pages hand out of an upload."""

from typing import Literal

from fastapi import Response

from skillscan.model.report import Report
from skillscan.reports.formats import render
from skillscan.reports.style import Style
from skillscan.service.models import Upload
from skillscan.service.store import scans, uploads
from skillscan.service.web.access import scan_of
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


def latest_report(service: Service, upload: Upload) -> Report:
    with service.engine.connect() as connection:
        return scans.report_of(connection, scan_of(upload))


def report(service: Service, upload: Upload, form: Format) -> Response:
    found = latest_report(service, upload)
    text = "".join(render(form, found.scanner, found.skills, len(found.skills), Style()))
    return Response(text, media_type=MEDIA_TYPES[form], headers=_SEALED)


def bundle(service: Service, upload: Upload) -> Response:
    with service.engine.connect() as connection:
        content, ending = uploads.bundle_of(connection, upload.sha256)
    headers = {"Content-Disposition": f'attachment; filename="{upload.id}{ending}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)
