from django import template

from generator.models import Job
from generator.views.jobs import PRESENTERS

register = template.Library()


@register.filter
def summary(job: Job) -> str:
    return PRESENTERS[job.kind].summary(job)
