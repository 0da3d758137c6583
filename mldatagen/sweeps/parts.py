"""A sweep is made in parts, anywhere, which are then joined. Part p of n has every nth set."""

import json
import math
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import astuple
from pathlib import Path
from typing import IO, Any

from mldatagen.exporting import write_archive
from mldatagen.formats import names
from mldatagen.formats.manifest import FORMAT_VERSION
from mldatagen.formats.zip_writer import ZipWriter
from mldatagen.generating import as_written
from mldatagen.language import ENGLISH, Language
from mldatagen.parallel import Progress, single_threaded_blas
from mldatagen.problems import in_file
from mldatagen.sweeps.grid import Member, Sweep
from mldatagen.sweeps.summary import Summary
from mldatagen.synthesis.blueprint import Blueprint
from mldatagen.targets.solving import blueprint_of

MOST_PARTS = 64
_SECONDS_IN_A_PART = 0.3


def count_parts(sweep: Sweep, seconds: float) -> int:
    return min(len(sweep), MOST_PARTS, math.ceil(seconds / _SECONDS_IN_A_PART))


def write_part(
    sweep: Sweep,
    part: int,
    n_parts: int,
    path: Path,
    threads: int,
    progress: Progress | None = None,
    language: Language = ENGLISH,
) -> None:
    """A zip with each set's own zip, and its statistics and scores as JSON."""
    indices = range(part, len(sweep), n_parts)
    with path.open("wb") as file, ZipWriter(file, path.parent) as archive:
        for done, member in enumerate(map(sweep.member, indices)):

            def report(*_: int, done: int = done) -> None:
                if progress:
                    progress(done, len(indices))

            blueprint = _blueprint(member, sweep, report)
            with archive.spool() as own:
                manifest = write_archive(
                    own,
                    path.parent,
                    blueprint,
                    sweep.output,
                    threads=threads,
                    progress=report,
                    language=language,
                )
                archive.add_file(member.file_name, own)
            scores = _scores(blueprint, sweep, threads, report)
            archive.add(f"{member.number}.json", json.dumps([Summary.digest(manifest), scores]))


def _blueprint(member: Member, sweep: Sweep, progress: Progress) -> Blueprint:
    values = (f"{name}={getattr(member.parameters, name)}" for name in [*sweep.swept, "seed"])
    with in_file(f"{member.file_name} ({', '.join(values)})"):
        return blueprint_of(member.parameters, progress)


def _scores(blueprint: Blueprint, sweep: Sweep, threads: int, progress: Progress) -> list[Any]:
    if sweep.plan is None:
        return []
    from mldatagen.evaluation import experiment

    with single_threaded_blas():
        data = as_written(blueprint, sweep.output, threads)
        scores = experiment.run([("", data)], 1, sweep.plan, threads, progress)
    return list(map(astuple, scores))


def join_parts(
    sweep: Sweep,
    parts: Sequence[Path],
    file: IO[bytes],
    progress: Progress | None = None,
    language: Language = ENGLISH,
) -> Summary:
    summary = Summary(sweep)
    with ExitStack() as stack:
        sources = [stack.enter_context(zipfile.ZipFile(path)) for path in parts]
        archive = stack.enter_context(ZipWriter(file, parts[0].parent))
        for index in range(len(sweep)):
            member, source = sweep.member(index), sources[index % len(sources)]
            with source.open(member.file_name) as own:
                archive.add_file(member.file_name, own, source.getinfo(member.file_name).file_size)
            summary.add(member, *json.loads(source.read(f"{member.number}.json")))
            if progress:
                progress(index + 1, len(sweep))
        for name, text in summary.documents(language).items():
            archive.add(name, text)
        manifest = {"format_version": FORMAT_VERSION, "sweep": sweep.as_json()}
        archive.add(names.MANIFEST, json.dumps(manifest, indent=1))
    return summary
