from django.urls import path

from generator.api import views

urlpatterns = [
    path("generations", views.generations),
    path("sweeps", views.sweeps),
    path("evaluations", views.evaluations),
    path("jobs/<slug:job_id>", views.job, name="api_job"),
    path("jobs/<slug:job_id>/cancel", views.cancel),
    path("jobs/<slug:job_id>/download", views.download, name="api_download"),
    path("openapi.json", views.openapi, name="openapi"),
]
