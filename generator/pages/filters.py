from django import template

from generator.models import Job

register = template.Library()


@register.filter
def summary(job: Job) -> str:
    return job.traits.summary(job)
