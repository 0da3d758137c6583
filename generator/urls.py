from django.urls import include, path

from generator.views import generation, health, jobs

job_urls = [
    path("", jobs.page, name="job"),
    path("status", jobs.status, name="status"),
    path("cancel", jobs.cancel, name="cancel"),
    path("delete", jobs.delete, name="delete"),
    path("download", jobs.download, name="download"),
    path("log.txt", generation.log, name="log"),
    path("<slug:name>.svg", jobs.figure, name="figure"),
]

urlpatterns = [
    path("", generation.home, name="home"),
    path("default-min-radius", generation.default_min_radius, name="default_min_radius"),
    path("health", health.health),
    path("jobs/<slug:job_id>/", include(job_urls)),
]
