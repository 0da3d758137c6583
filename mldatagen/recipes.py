"""Parameters taken from a file: a manifest's to repeat it, or a real data set's to resemble it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from mldatagen.datasets import Dataset
from mldatagen.formats import names
from mldatagen.formats.manifest import request_in
from mldatagen.formats.zip_reader import open_zip, read_member
from mldatagen.output import Output
from mldatagen.parameters import DEFAULTS, READERS, TARGETS, default_min_radius
from mldatagen.problems import InputError, on_field, refusal
from mldatagen.typed_values import is_blank, read_count_list

_EXCLUSIVE = ({"folds"}, {"test_size"}), ({"min_radius", "max_radius"}, set(TARGETS))


def beyond_defaults(request: Mapping[str, Any]) -> dict[str, Any]:
    """Without the values that would be filled in anyway, so that others can change freely."""
    defaults = DEFAULTS | Output().as_json()
    defaults |= {
        "noise": list(DEFAULTS["noise"]),
        "min_radius": default_min_radius(request["n_labels"]),
    }
    return {name: value for name, value in request.items() if value != defaults.get(name)}


def recorded_in(file: IO[bytes], most_bytes: int = 2**31) -> dict[str, Any]:
    """What was asked for, from a manifest or a zip with one."""
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if is_zip:
        with open_zip(file) as archive:
            found = [
                m for m in archive.infolist() if m.filename.rpartition("/")[2] == names.MANIFEST
            ]
            if len(found) != 1:
                raise refusal("not_a_manifest")
            if found[0].file_size > most_bytes:
                raise refusal("expands_too_far", limit=most_bytes // 10**6)
            text = read_member(archive, found[0].filename)
    else:
        text = file.read(most_bytes)
    parameters, output = request_in(text)
    return beyond_defaults(parameters.as_json() | output.as_json())


def resembling(sizes: Mapping[str, Any], statistics: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "n_relevant": sizes["n_features"],
        "n_labels": sizes["n_labels"],
        "n_samples": sizes["n_samples"],
        "cardinality": round(statistics["cardinality"], 4),
        "mean_ir": round(statistics["mean_ir"], 4),
    }


def with_files(given: Mapping[str, Any]) -> dict[str, Any]:
    """Replace `from_` and `like` with what their files say. What was given outright wins."""
    request = {name: value for name, value in given.items() if not is_blank(value)}
    manifest, model = request.pop("from_", None), request.pop("like", None)
    taken: dict[str, Any] = {}
    if manifest is not None:
        with on_field("from_"), Path(manifest).expanduser().open("rb") as file:
            taken = recorded_in(file)
    for one, other in _EXCLUSIVE:
        for given_side, taken_side in ((one, other), (other, one)):
            if given_side & request.keys():
                taken = {name: value for name, value in taken.items() if name not in taken_side}
    if model is not None:
        taken |= _like(_loaded(model, request), request)
    return taken | request


def _loaded(model: Dataset | str | os.PathLike[str], request: dict[str, Any]) -> Dataset:
    """If a file does not say which columns are labels, `n_labels` does, and is used up."""
    if isinstance(model, Dataset):
        return model
    from mldatagen.reading.loading import load

    try:
        return load(model)
    except InputError as error:
        if error.problems[0].field != "labels":
            raise
        if "n_labels" not in request:
            raise InputError(replace(error.problems[0], field="n_labels")) from None
    return load(model, labels=request.pop("n_labels"))


def _like(model: Dataset, request: Mapping[str, Any]) -> dict[str, Any]:
    taken = resembling(model.sizes(), vars(model.statistics[0]))
    if taken["cardinality"] < 1 and "cardinality" not in request:
        raise refusal("model_too_sparse", "cardinality", value=taken["cardinality"])
    for name in ("n_irrelevant", "n_redundant"):  # They count toward the model's features.
        with suppress(InputError):  # A bad value is reported with the other parameters.
            taken["n_relevant"] -= max(
                map(READERS[name], read_count_list(request.get(name, 0))), default=0
            )
    if taken["n_relevant"] < 1 and "n_relevant" not in request:
        raise refusal("model_too_narrow", "n_relevant", value=model.X.shape[1])
    return taken
