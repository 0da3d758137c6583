"""`export`: a data set streamed into a zip."""

import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, NamedTuple, Unpack

import numpy as np

from mldatagen.formats import mulan, names
from mldatagen.formats.log import log_text
from mldatagen.formats.manifest import Manifest, build_manifest, manifest_text
from mldatagen.formats.rows_text import LABEL_BYTES, MAX_FEATURE_BYTES, RowsText
from mldatagen.formats.zip_writer import Piece, ZipWriter, deflate
from mldatagen.generating import Keywords
from mldatagen.label_sets import LabelSetCounter, Tally, tally
from mldatagen.language import ENGLISH, Language
from mldatagen.parallel import Progress, map_in_order, thread_count
from mldatagen.parameters import Parameters, read_parameters
from mldatagen.statistics import Statistics, summarise
from mldatagen.synthesis.blueprint import Blueprint
from mldatagen.whole_file import whole_file


def export(
    directory: str | os.PathLike[str],
    strategy: str,
    *,
    force: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    **parameters: Unpack[Keywords],
) -> Path:
    """Write the data set that `generate` would give as a zip in `directory`; return its path.

    Memory does not grow with `n_samples`. An existing zip raises `FileExistsError`, unless
    `force` is set. `progress` is called with the rows done and the total.
    """
    checked = read_parameters({"strategy": strategy, **parameters})
    n_threads = thread_count(threads)
    path = Path(directory).expanduser() / names.archive_name(checked)
    with whole_file(path, replace=force) as file:
        write_archive(file, path.parent, Blueprint(checked), threads=n_threads, progress=progress)
    return path


def write_archive(
    file: IO[bytes],
    scratch: Path,
    blueprint: Blueprint,
    *,
    threads: int,
    progress: Progress | None = None,
    language: Language = ENGLISH,
) -> Manifest:
    parameters = blueprint.parameters
    with ZipWriter(file, scratch) as archive:
        manifest = build_manifest(blueprint, _write_rows(archive, blueprint, threads, progress))
        xml = mulan.labels_xml(parameters)
        for level in blueprint.levels:
            archive.add(f"{names.safe_stem(parameters.name)}{names.noise_suffix(level)}.xml", xml)
        archive.add(names.LOG, log_text(manifest, language))
        archive.add(names.MANIFEST, manifest_text(manifest))
    return manifest


def text_bytes(parameters: Parameters) -> int:
    """An upper bound on the size of one copy's rows."""
    row = MAX_FEATURE_BYTES * parameters.n_features + LABEL_BYTES * parameters.n_labels
    return row * parameters.n_samples


class _EncodedCopy(NamedTuple):
    text: Piece
    label_sets: Tally
    flips: int


def _write_rows(
    archive: ZipWriter, blueprint: Blueprint, threads: int, progress: Progress | None
) -> list[Statistics]:
    parameters, levels = blueprint.parameters, blueprint.levels

    def encode(rows: range) -> list[_EncodedCopy]:
        block = blueprint.block(rows)
        text = RowsText(block.features, parameters.n_labels)
        return [
            _EncodedCopy(
                deflate(text.with_labels(labels)),
                tally(labels),
                int(np.count_nonzero(labels != block.labels[0])),
            )
            for labels in block.labels.values()
        ]

    members = []
    for suffix in map(names.noise_suffix, levels):
        header = mulan.arff_header(parameters.name + suffix, parameters).encode()
        name = f"{names.safe_stem(parameters.name)}{suffix}.arff"
        members.append(archive.open(name, len(header) + text_bytes(parameters)))
        members[-1].write(deflate(header))

    with ExitStack() as stack:
        counters = [stack.enter_context(closing(LabelSetCounter(archive.scratch))) for _ in levels]
        flips = [0] * len(levels)
        blocks = blueprint.block_rows()
        encoded = stack.enter_context(closing(map_in_order(encode, blocks, threads)))
        for rows, copies in zip(blocks, encoded, strict=True):
            for index, copy in enumerate(copies):
                members[index].write(copy.text)
                counters[index].add(copy.label_sets)
                flips[index] += copy.flips
            if progress:
                progress(rows.stop, parameters.n_samples)
        return [
            summarise(counter, parameters.n_labels, level, flipped)
            for counter, level, flipped in zip(counters, levels, flips, strict=True)
        ]
