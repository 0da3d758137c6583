"""Answering a request for a figure."""

import hashlib

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

import mldatagen
from generator.jobs.drawing import Busy, NotDrawn, draw
from generator.models import Job
from mldatagen.plots.panels import Drawing

_MEDIA_TYPES = {"svg": "image/svg+xml; charset=utf-8", "pdf": "application/pdf"}
# Matplotlib writes styles inline. Scripts and every outside resource stay forbidden.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
_PLAIN_TEXT = "text/plain; charset=utf-8"


def send_figure(request: HttpRequest, job: Job, name: str, drawing: Drawing) -> HttpResponse:
    """With `?narrow`, for phones, the panels stand in one column."""
    file_format, columns = name.rpartition(".")[2], 1 if "narrow" in request.GET else 2
    facts = mldatagen.__version__, job.finished_at, translation.get_language()
    etag = f'"{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}"'
    if (unchanged := get_conditional_response(request, etag)) is not None:
        unchanged["ETag"], unchanged["Content-Security-Policy"] = etag, _POLICY
        return unchanged
    try:
        content = draw(drawing, file_format, columns)
    except Busy:
        text = _("Many figures are being drawn. Try again shortly.")
        return HttpResponse(text, _PLAIN_TEXT, status=503, headers={"Retry-After": "5"})
    except NotDrawn:
        text = _("This site could not draw the figure. If it is very large, use mldatagen.plots.")
        return HttpResponse(text, _PLAIN_TEXT, status=503)
    headers = {
        "ETag": etag,
        "Content-Security-Policy": _POLICY,
        "Content-Disposition": content_disposition_header(file_format != "svg", name) or "",
    }
    return HttpResponse(content, _MEDIA_TYPES[file_format], headers=headers)
