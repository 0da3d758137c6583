import json
from collections.abc import Callable
from functools import wraps

from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from generator.api.description import description
from generator.jobs import submitting
from generator.jobs.contract import Json, Order
from generator.kinds import evaluation, generation, sweep
from generator.models import Job, State
from generator.views import jobs
from generator.views.finding import find_job, visible_jobs
from generator.visitors import visitor_of
from mldatagen.evaluation.scores import Score
from mldatagen.problems import InputError, Problem, refusal
from mldatagen.typed_values import read_words

Endpoint = Callable[..., HttpResponseBase]

_STATUSES = {
    **dict.fromkeys(["browser_busy", "address_busy", "queue_full", "disk_booked"], 429),
    "no_such_job": 404,
    "nothing_to_download": 409,
    "not_stored": 503,
}


def _as_json(problem: Problem) -> Json:
    return {"field": problem.field or None, "code": problem.code, "message": problem.message()}


def endpoint(view: Endpoint) -> Endpoint:
    """No CSRF token is needed: another site can neither send JSON here nor know a job's id."""

    @csrf_exempt
    @wraps(view)
    def answer(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        try:
            with translation.override("en"):
                return view(request, **arguments)
        except Http404:
            problems = refusal("no_such_job").problems
        except InputError as error:
            problems = error.problems
        status = _STATUSES.get(problems[0].code, 400)
        headers = {"Retry-After": "30"} if status == 429 else {}
        return JsonResponse(
            {"errors": list(map(_as_json, problems))}, status=status, headers=headers
        )

    return answer


def _describe(request: HttpRequest, job: Job) -> Json:
    def url(name: str) -> str:
        return request.build_absolute_uri(reverse(name, args=[job.id]))

    done = job.state == State.DONE
    found = {
        "id": job.id,
        "kind": job.kind,
        "state": job.shown_state,
        "progress": job.progress,
        "parameters": _as_submitted(job),
        "errors": [_as_json(Problem(**each)) for each in job.problems],
        "url": url("api_job"),
        "page": url("job"),
        "download": url("api_download") if _can_download(job) else None,
    }
    if done and "statistics" in job.result:
        found["statistics"] = job.result["statistics"]
    if done and "scores" in job.result:
        found["scores"] = [vars(Score(*values)) for values in job.result["scores"]]
    return found


def _as_submitted(job: Job) -> Json:
    given: Json = job.parameters.get("sweep", job.parameters)
    if job.kind == "evaluation":
        return {"datasets": [entry["job"] for entry in given["datasets"]], **given["plan"]}
    return given


def _can_download(job: Job) -> bool:
    return job.state == State.DONE if job.kind == "evaluation" else job.has_file and not job.private


def _submit(request: HttpRequest, make_order: Callable[[Json], Order]) -> JsonResponse:
    try:
        given = json.loads(request.body) if request.content_type == "application/json" else None
        order = make_order(given) if isinstance(given, dict) else None
    except InputError:
        raise
    except (RecursionError, RequestDataTooBig, ValueError):
        order = None
    if order is None:
        raise refusal("not_json")
    found = _describe(request, submitting.submit(order, visitor_of(request)))
    return JsonResponse(found, status=202, headers={"Location": found["url"]})


@endpoint
@require_POST
def generations(request: HttpRequest) -> JsonResponse:
    return _submit(request, generation.order)


@endpoint
@require_POST
def sweeps(request: HttpRequest) -> JsonResponse:
    return _submit(request, sweep.order)


@endpoint
@require_POST
def evaluations(request: HttpRequest) -> JsonResponse:
    def order(given: Json) -> Order:
        ids = read_words(given.pop("datasets", None) or [])
        return evaluation.order(ids, visible_jobs(request), given)

    return _submit(request, order)


@endpoint
@require_safe
def job(request: HttpRequest, job_id: str) -> JsonResponse:
    return JsonResponse(_describe(request, find_job(request, job_id)))


@endpoint
@require_POST
def cancel(request: HttpRequest, job_id: str) -> JsonResponse:
    submitting.cancel(find_job(request, job_id))
    return JsonResponse(_describe(request, find_job(request, job_id)))


@endpoint
@require_safe
def download(request: HttpRequest, job_id: str) -> HttpResponseBase:
    if not _can_download(found := find_job(request, job_id)):
        raise refusal("nothing_to_download")
    if found.kind == "evaluation":
        return jobs.document(request, job_id, "results.csv")
    return jobs.download(request, job_id)


@require_safe
def openapi(request: HttpRequest) -> JsonResponse:
    return JsonResponse(description(), json_dumps_params={"indent": 1})
