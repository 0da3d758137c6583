"""Reading an upload in a worker, and storing its arrays."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings

from generator.evaluation.work import max_values
from generator.jobs import files, storage
from generator.jobs.kinds import JobContext, JobOutcome, JobRequest
from generator.messages import site_error
from generator.models import Job
from mldatagen.data.dataset import Dataset
from mldatagen.data.size import DataSize
from mldatagen.messages.problems import excerpt
from mldatagen.reading.loading import read_sources
from mldatagen.reading.sources import Limits, Source
from mldatagen.support.types import Json

_SECONDS_PER_BYTE = 5e-8


def prepare(uploads: Mapping[str, Any], options: Json) -> JobRequest:
    """`uploads` holds the data file as "file", and any others by their role."""
    names = {role: upload.name for role, upload in uploads.items()}
    size = sum(upload.size for upload in uploads.values())
    return JobRequest(
        "upload",
        excerpt(Path(names["file"]).stem) or "upload",
        {"files": names, "options": options},
        estimated_seconds=0.01 + _SECONDS_PER_BYTE * size,
        disk_needed=max(1, size),
        private=True,
        permanent=True,
        inputs=uploads,
    )


def _read(job: Job) -> Dataset:
    with zipfile.ZipFile(files.input_of(job)) as archive:
        sources = {
            role: Source(name, archive.read(role)) for role, name in job.parameters["files"].items()
        }
    limits = Limits(
        expanded_bytes=settings.UNPACKED_MB * 10**6,
        values=max_values(),
        columns=settings.MAX_FEATURES + settings.MAX_LABELS,
    )
    labels = job.parameters["options"]["labels"]
    return read_sources(sources["file"], sources.get("xml"), sources.get("test"), labels, limits)


def run(job: Job, context: JobContext) -> JobOutcome:
    dataset = _read(job)
    arrays = {"X": dataset.X, "labels": np.stack([dataset.Y, *dataset.noisy.values()]) != 0}
    storage.check_upload_room(job, sum(array.nbytes for array in arrays.values()))
    with context.file.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    title = excerpt(dataset.name) or job.title
    parameters = {
        **job.parameters,
        **dataset.sizes(),
        "noise": list(dataset.noisy),
        "nominal": list(dataset.nominal),
        "size": vars(DataSize.of(dataset)) | {"name": title},
    }
    result = {
        "statistics": [vars(copy) for copy in dataset.statistics.values()],
        "label_names": [excerpt(name) for name in dataset.label_names],
        "remarks": [vars(remark) for remark in dataset.remarks()],
    }
    return JobOutcome(result, title, parameters)


def load(upload: Job, threads: int) -> Dataset:
    job = Job.objects.defer("result").filter(pk=upload.id).first()
    if job is None or not job.has_file:
        raise site_error("upload_is_gone", name=upload.title)
    with np.load(job.file, allow_pickle=False) as arrays:
        clean, *noisy = arrays["labels"]
        return Dataset(
            name=upload.title,
            X=arrays["X"],
            Y=clean,
            noisy=dict(zip(job.parameters["noise"], noisy, strict=True)),
            n_train=job.parameters["n_train"],
            # Evaluation needs to know which columns are nominal, but not their values.
            nominal={column: [] for column in job.parameters["nominal"]},
        )
