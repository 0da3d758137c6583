from django.urls import include, path

from generator.views import evaluation, generation, health, jobs, sweep, upload

job_urls = [
    path("", jobs.page, name="job"),
    path("status", jobs.status, name="status"),
    path("cancel", jobs.cancel, name="cancel"),
    path("delete", jobs.delete, name="delete"),
    path("download", jobs.download, name="download"),
    path("<str:name>", jobs.document, name="document"),
]

urlpatterns = [
    path("", generation.home, name="home"),
    path("default-min-radius", generation.default_min_radius, name="default_min_radius"),
    path("sweep", sweep.form_page, name="sweep"),
    path("api/", include("generator.api.urls")),
    path("upload", upload.form_page, name="upload"),
    path("evaluate", evaluation.form_page, name="evaluate"),
    path("health", health.health),
    path("jobs/<slug:job_id>/", include(job_urls)),
]
