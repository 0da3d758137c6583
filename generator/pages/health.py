"""Whether the database, the broker and the workers are there."""

from celery import current_app
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from generator.jobs.recovery import live_workers
from generator.models import Job, State


def _broker_answers() -> bool:
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception:  # Each transport has errors of its own.
        return False
    return True


@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        queued = Job.objects.filter(state=State.QUEUED).count()
        report = {"database": True, "workers": live_workers().count(), "queued": queued}
    except DatabaseError:
        report = {"database": False, "workers": 0}
    if request.GET.get("only") == "database":
        return JsonResponse(report, status=200 if report["database"] else 503)
    report["broker"] = _broker_answers()
    return JsonResponse(report, status=200 if report["workers"] and report["broker"] else 503)
