"""The page that introduces the API, with examples that use this site's address."""

import shlex

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

_SHELL = """\
JOB=$(curl -fsS "$API/generations" -o job.json -w '%header{location}' \\
  --json '{"strategy": "hypercubes", "n_relevant": 5, "n_labels": 10, "n_samples": 1000}')
while curl -fsS "$JOB" | grep -Eq '"state": "(queued|running)"'; do sleep 1; done
curl -fsS "$JOB/download" -o data.zip"""

_PYTHON = """\
def run(path, **parameters):
    body = json.dumps(parameters).encode()
    headers = {"Content-Type": "application/json"}
    job = json.load(urlopen(Request(f"{API}/{path}", body, headers)))
    while job["state"] in ("queued", "running"):
        time.sleep(1)
        job = json.load(urlopen(job["url"]))
    if job["state"] != "done":
        raise RuntimeError(job["state"], job["errors"])
    return job

data = run("generations", strategy="hyperspheres", n_relevant=5, n_labels=10, n_samples=1000)
evaluation = run("evaluations", datasets=[data["id"]], learners=["brknn-b", "mlknn:k=15"])
for score in evaluation["scores"]:
    print(score["learner"], score["measure"], score["mean"])"""

_IMPORTS = "import json\nimport time\nfrom urllib.request import Request, urlopen"


@csrf_exempt  # So that a POST gets the API's 405.
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    api = request.build_absolute_uri(request.path).removesuffix("/")
    context = {
        "shell": f"API={shlex.quote(api)}\n{_SHELL}",
        "python": f'{_IMPORTS}\n\nAPI = "{api}"\n\n{_PYTHON}',
    }
    return render(request, "api.html", context)
