from django.urls import include, path

from generator.jobs.kinds import job_kinds
from generator.pages import health, job_list, job_views

job_urls = [
    path("", job_views.page, name="job"),
    path("status", job_views.status, name="status"),
    path("cancel", job_views.cancel, name="cancel"),
    path("delete", job_views.delete, name="delete"),
    path("download", job_views.download, name="download"),
    path("<str:name>", job_views.document, name="document"),
]

urlpatterns = [
    *(url for kind in job_kinds().values() for url in kind.urls),
    path("api/", include("generator.api.urls")),
    path("health", health.health),
    path("jobs", job_list.page, name="jobs"),
    path("jobs/<slug:job_id>/", include(job_urls)),
]
