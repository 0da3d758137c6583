"""What the templates of every kind of job can use."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django import template
from django.core.paginator import Page, Paginator
from django.utils import formats

from generator.messages import current_language
from generator.models import Job
from generator.pages.finding import count_dependents

register = template.Library()


@register.filter
def summary(job: Job) -> str:
    return job.traits.summary(job)


@register.filter
def details(job: Job) -> str:
    """A form's hints in brackets, as in "Noise (between 0 and 1)", are left out."""
    facts = job.traits.details(job)
    return " · ".join(f"{title.partition(' (')[0]}: {text}" for title, text in facts)


@register.filter
def created(job: Job) -> str:
    return formats.date_format(job.created_at, current_language().translate("Y-m-d H:i e"))


@register.simple_tag(takes_context=True)
def paged(context: template.Context, items: Any, per_page: int) -> "Page[Any]":
    return Paginator(items, per_page).get_page(context["request"].GET.get("page"))


@register.simple_tag(takes_context=True)
def dependents(context: template.Context, jobs: Iterable[Job] | Job) -> Counter[str]:
    return count_dependents(context["request"], [jobs] if isinstance(jobs, Job) else jobs)


@register.filter
def count_for(counts: Counter[str], job: Job) -> int:
    return counts[job.id]
