"""The API in OpenAPI 3.1. Names and choices come from the tables that the rules use."""

from collections.abc import Iterable

from generator.jobs.contract import Json
from generator.models import State
from mldatagen import __version__
from mldatagen.cli.generate import OPTIONS
from mldatagen.evaluation.measures import MEASURES
from mldatagen.learner_table import LEARNERS
from mldatagen.output import FORMATS
from mldatagen.parameters import REQUIRED
from mldatagen.sweeps.grid import LISTS
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

_INTEGER, _NUMBER, _STRING = ({"type": name} for name in ("integer", "number", "string"))


def _choice(values: Iterable[str]) -> Json:
    return {**_STRING, "enum": list(values)}


def _list(item: Json) -> Json:
    return {"type": "array", "items": item}


def _one_or_more(item: Json) -> Json:
    return {"oneOf": [item, _list(item)]}


def _object(properties: Json, required: Iterable[str] = ()) -> Json:
    rules = {"required": list(required), "additionalProperties": False}
    return {"type": "object", "properties": properties, **rules}


def _schema(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _schemas() -> Json:
    types = {
        "noise": _one_or_more(_NUMBER),
        "formats": _one_or_more(_choice(FORMATS)),
        "sampling": _choice(SAMPLINGS),
        "name": _STRING,
    }
    generation = {"strategy": _choice(STRATEGIES)}
    for name, (_, _, meaning) in OPTIONS.items():
        numeric = _INTEGER if name.startswith("n_") or name in ("seed", "folds") else _NUMBER
        generation[name] = {**types.get(name, numeric), "description": meaning}
    learner = {
        **_STRING,
        "description": f"One of {', '.join(LEARNERS)}",
        "examples": ["mlknn:k=15"],
    }
    plan = {
        "learners": _one_or_more(learner),
        "protocol": {**_STRING, "examples": ["5x2", "10-fold"]},
        "truth": {"type": "boolean", "description": "Also score against the clean labels"},
    }
    sweep = generation | {name: _one_or_more(generation[name]) for name in LISTS} | plan
    sweep |= {"repetitions": _INTEGER, "measure": _choice(MEASURES)}
    datasets = {**_one_or_more(_STRING), "description": "The ids of generation jobs"}
    optional_text = {"type": ["string", "null"]}
    errors = _list(_object({"field": optional_text, "code": _STRING, "message": _STRING}))
    job = {
        "id": _STRING,
        "kind": _choice(["generation", "sweep", "evaluation", "upload"]),
        "state": _choice(State.values),
        "progress": {**_NUMBER, "minimum": 0, "maximum": 1},
        "parameters": {"type": "object"},
        "errors": errors,
        "url": _STRING,
        "page": _STRING,
        "download": optional_text,
    }
    results = {"statistics": _list({"type": "object"}), "scores": _list({"type": "object"})}
    return {
        "Generation": _object(generation, REQUIRED),
        "Sweep": _object(sweep, REQUIRED),
        "Evaluation": _object({"datasets": datasets, **plan, "seed": _INTEGER}, ["datasets"]),
        "Job": _object(job | results, job),
        "Errors": _object({"errors": errors}, ["errors"]),
    }


def _json(schema: str, meaning: str) -> Json:
    return {"description": meaning, "content": {"application/json": {"schema": _schema(schema)}}}


def _submission(schema: str, summary: str) -> Json:
    responses = {
        "202": _json("Job", "The job is queued"),
        "400": _json("Errors", "Broken rules or limits"),
        "429": _json("Errors", "The site is busy; try again later"),
        "503": _json("Errors", "The job could not be stored"),
    }
    body = {**_json(schema, "The parameters"), "required": True}
    name = f"submit{schema}"
    return {
        "post": {
            "operationId": name,
            "summary": summary,
            "requestBody": body,
            "responses": responses,
        }
    }


def _on_job(name: str, summary: str, responses: Json) -> Json:
    return {
        "operationId": name,
        "summary": summary,
        "parameters": [{"name": "id", "in": "path", "required": True, "schema": _STRING}],
        "responses": {**responses, "404": _json("Errors", "There is no such job")},
    }


def description() -> Json:
    the_job = {"200": _json("Job", "The job")}
    file = {
        "description": "A zip; for an evaluation, CSV",
        "content": {"application/zip": {}, "text/csv": {}},
    }
    downloads = {"200": file, "206": file, "409": _json("Errors", "There is nothing to download")}
    downloads["429"] = {"description": "Too many large downloads; try again later"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Mldatagen", "version": __version__},
        "paths": {
            "/api/generations": _submission("Generation", "Generate a data set"),
            "/api/sweeps": _submission("Sweep", "Generate one for each combination of values"),
            "/api/evaluations": _submission("Evaluation", "Evaluate learners"),
            "/api/jobs/{id}": {"get": _on_job("getJob", "Poll a job", the_job)},
            "/api/jobs/{id}/cancel": {"post": _on_job("cancelJob", "Cancel a job", the_job)},
            "/api/jobs/{id}/download": {"get": _on_job("download", "Download a result", downloads)},
        },
        "components": {"schemas": _schemas()},
    }
