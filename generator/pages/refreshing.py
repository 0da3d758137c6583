"""Following a job without JavaScript.

Such a browser moves at once to `?refresh=2`, which reloads less and less often. That page keeps
the focus on "Cancel", and links to `?refresh=off`, as WCAG 2.2.1 asks of a page that reloads.
"""

from django.http import HttpRequest, HttpResponse

from generator.models import Job

_NEXT_SECONDS = {"2": "4", "4": "8", "8": "15", "15": "15"}


def keep_refreshing(request: HttpRequest, job: Job, page: HttpResponse) -> HttpResponse:
    seconds = request.GET.get("refresh", "")
    if job.is_active and seconds in _NEXT_SECONDS:
        address = f"{job.get_absolute_url()}?refresh={_NEXT_SECONDS[seconds]}"
        page["Refresh"] = f"{seconds}; url={address}"
    return page
