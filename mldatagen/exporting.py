"""`export`: a data set streamed into a zip."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import IO, Unpack

from mldatagen.formats import names
from mldatagen.formats.log import log_text
from mldatagen.formats.manifest import Manifest, build_manifest, manifest_text
from mldatagen.formats.parts import Part
from mldatagen.formats.zip_writer import ZipWriter
from mldatagen.generating import Keywords
from mldatagen.language import ENGLISH, Language
from mldatagen.output import FORMATS, Output, read_request
from mldatagen.parallel import Progress, thread_count
from mldatagen.recipes import with_files
from mldatagen.statistics import Totals
from mldatagen.stratification import stratify
from mldatagen.synthesis.blueprint import Blueprint
from mldatagen.targets.solving import blueprint_of
from mldatagen.whole_file import whole_file


def export(
    directory: str | os.PathLike[str],
    strategy: str | None = None,
    *,
    formats: str | Iterable[str] | None = None,
    folds: int | None = None,
    test_size: float | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    **parameters: Unpack[Keywords],
) -> Path:
    """Write the data set that `generate` would give as a zip in `directory`; return its path.

    `formats` are of "mulan" (the default), "meka", "csv", "parquet", "npz" and "mat". Either
    `folds` or `test_size` adds stratified training and test files. Rows are never all in memory,
    except for "mat". An existing zip raises `FileExistsError`, unless `force` is set. `progress`
    is called with the rows done and the total.
    """
    files = {"formats": formats, "folds": folds, "test_size": test_size}
    checked, output = read_request(with_files({"strategy": strategy, **parameters, **files}))
    n_threads = thread_count(threads)
    path = Path(directory).expanduser() / names.archive_name(checked)
    with whole_file(path, replace=force) as file:
        blueprint = blueprint_of(checked, progress)
        write_archive(file, path.parent, blueprint, output, threads=n_threads, progress=progress)
    return path


def write_archive(
    file: IO[bytes],
    scratch: Path,
    blueprint: Blueprint,
    output: Output,
    *,
    threads: int,
    progress: Progress | None = None,
    language: Language = ENGLISH,
) -> Manifest:
    """Each part and format takes a pass over the rows: making them costs less than writing them."""
    parameters, done = blueprint.parameters, 0
    total = parameters.n_samples * output.passes

    def advance(rows: int) -> None:
        nonlocal done
        done += rows
        if progress:
            progress(done, total)

    with ExitStack() as stack:
        archive = stack.enter_context(ZipWriter(file, scratch))
        totals = [
            stack.enter_context(closing(Totals(parameters.n_labels, scratch)))
            for _ in blueprint.levels
        ]
        for part in _parts(Part(blueprint, threads, advance), output):
            for chosen in map(FORMATS.__getitem__, output.formats):
                writer = import_module(f"mldatagen.formats.{chosen.module}")
                writer.write(archive, part if done else replace(part, totals=totals), chosen.suffix)
                archive.finish_members()
        manifest = build_manifest(
            blueprint, output, list(map(Totals.statistics, totals, blueprint.levels))
        )
        archive.add(names.LOG, log_text(manifest, language))
        archive.add(names.MANIFEST, manifest_text(manifest))
    return manifest


def _parts(whole: Part, output: Output) -> Iterator[Part]:
    yield whole
    if output.shares:
        folds = stratify(whole.blueprint, output.shares, whole.threads, lambda *_: whole.advance(0))
        for fold in range(output.folds or 1):
            prefix = f"_fold{fold + 1}" if output.folds else ""
            yield replace(whole, suffix=f"{prefix}-train", chosen=folds != fold)
            yield replace(whole, suffix=f"{prefix}-test", chosen=folds == fold)
