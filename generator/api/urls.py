from django.urls import path

from generator.api import guide, views
from generator.jobs.kinds import job_kinds

urlpatterns = [
    *(
        path(kind.api.path, views.submit, {"api": kind.api})
        for kind in job_kinds().values()
        if kind.api
    ),
    path("jobs/<slug:job_id>", views.job, name="api_job"),
    path("jobs/<slug:job_id>/cancel", views.cancel),
    path("jobs/<slug:job_id>/download", views.download, name="api_download"),
    path("openapi.json", views.openapi, name="openapi"),
    path("", guide.page, name="api_guide"),
]
