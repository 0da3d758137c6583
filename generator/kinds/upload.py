"""A user's own data set. It is read as it arrives, so this kind of job is born finished."""

import io
import threading

import numpy as np
from django.conf import settings

from generator.jobs.contract import Order
from generator.models import Job
from mldatagen.datasets import Dataset
from mldatagen.evaluation.plans import Size
from mldatagen.problems import excerpt, refusal
from mldatagen.reading.loading import read_sources
from mldatagen.reading.sources import Limits, Source

EXPANSION = 3
# Evaluating takes about this much memory for each value of a data set.
_BYTES_PER_VALUE = 60

_one_at_a_time = threading.Lock()  # Reading takes several times the file's size in memory.


def most_values() -> int:
    return int(settings.MEMORY_MB) * 10**6 // _BYTES_PER_VALUE


def read(file: Source, xml: Source | None, test: Source | None, labels: str | None) -> Dataset:
    limits = Limits(
        expanded_bytes=EXPANSION * settings.UPLOAD_MB * 10**6,
        values=most_values(),
        columns=settings.MAX_FEATURES + settings.MAX_LABELS,
    )
    with _one_at_a_time:
        return read_sources(file, xml, test, labels, limits)


def order(dataset: Dataset) -> Order:
    arrays = {"X": dataset.X, "labels": np.stack([dataset.Y, *dataset.noisy.values()])}
    np.savez(stored := io.BytesIO(), allow_pickle=False, **arrays)
    parameters = {
        **dataset.sizes(),
        "noise": list(dataset.noisy),
        "nominal": list(dataset.nominal),
        "size": vars(Size.of(dataset)) | {"name": excerpt(dataset.name)},
    }
    result = {
        "statistics": [vars(copy) for copy in dataset.statistics.values()],
        "label_names": [excerpt(name) for name in dataset.label_names],
        "remarks": [vars(remark) for remark in dataset.remarks()],
    }
    return Order(
        "upload",
        excerpt(dataset.name) or "upload",
        parameters,
        cost=0,
        disk_needed=stored.tell(),
        private=True,
        finished=(result, stored.getvalue()),
    )


def stored_dataset(job_id: str, title: str) -> Dataset:
    job = Job.objects.defer("result").filter(pk=job_id).first()
    if job is None or not job.has_file:
        raise refusal("upload_is_gone", name=title)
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
            feature_names=[],
            label_names=[],
        )
