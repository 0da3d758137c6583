"""Reading an upload as it arrives, and storing its arrays."""

import io
import threading

import numpy as np
from django.conf import settings

from generator.evaluation.work import max_values
from generator.jobs.kinds import JobRequest
from generator.messages import site_error
from generator.models import Job
from mldatagen.data.dataset import Dataset
from mldatagen.data.size import DataSize
from mldatagen.messages.problems import excerpt
from mldatagen.reading.loading import read_sources
from mldatagen.reading.sources import Limits, Source

_one_at_a_time = threading.Lock()  # Reading takes several times the file's size in memory.


def read(file: Source, xml: Source | None, test: Source | None, labels: str | None) -> Dataset:
    limits = Limits(
        expanded_bytes=settings.UNPACKED_MB * 10**6,
        values=max_values(),
        columns=settings.MAX_FEATURES + settings.MAX_LABELS,
    )
    with _one_at_a_time:
        return read_sources(file, xml, test, labels, limits)


def prepare(dataset: Dataset) -> JobRequest:
    arrays = {"X": dataset.X, "labels": np.stack([dataset.Y, *dataset.noisy.values()]) != 0}
    np.savez(stored := io.BytesIO(), allow_pickle=False, **arrays)
    parameters = {
        **dataset.sizes(),
        "noise": list(dataset.noisy),
        "nominal": list(dataset.nominal),
        "size": vars(DataSize.of(dataset)) | {"name": excerpt(dataset.name)},
    }
    result = {
        "statistics": [vars(copy) for copy in dataset.statistics.values()],
        "label_names": [excerpt(name) for name in dataset.label_names],
        "remarks": [vars(remark) for remark in dataset.remarks()],
    }
    return JobRequest(
        "upload",
        excerpt(dataset.name) or "upload",
        parameters,
        estimated_seconds=0,
        disk_needed=stored.tell(),
        private=True,
        finished=(result, stored.getvalue()),
    )


def load(upload: Job, threads: int) -> Dataset:
    job, title = Job.objects.defer("result").filter(pk=upload.id).first(), upload.title
    if job is None or not job.has_file:
        raise site_error("upload_is_gone", name=title)
    with np.load(job.file, allow_pickle=False) as arrays:
        clean, *noisy = arrays["labels"]
        return Dataset(
            name=title,
            X=arrays["X"],
            Y=clean,
            noisy=dict(zip(job.parameters["noise"], noisy, strict=True)),
            n_train=job.parameters["n_train"],
            # Evaluation needs to know which columns are nominal, but none of the names.
            nominal={column: [] for column in job.parameters["nominal"]},
        )
