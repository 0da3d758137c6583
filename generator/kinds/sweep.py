"""A sweep. Its parts are jobs of their own, for any worker; the sweep's own run joins them."""

from collections.abc import Mapping

from django.conf import settings

from generator.jobs.contract import Json, Order, Workbench
from generator.kinds import evaluation, generation
from generator.models import Job
from generator.wording import current_language
from mldatagen import costs
from mldatagen.evaluation.plans import Size
from mldatagen.problems import refusal
from mldatagen.sweeps.grid import read_sweep
from mldatagen.sweeps.parts import count_parts, join_parts, write_part
from mldatagen.sweeps.running import estimated_seconds

SETS_ON_PAGE = 50
MAX_RESULT_ROWS = 20_000
_BYTES_BESIDE_DATA = 20_000  # A set's log, manifest and results.


def order(given: Mapping[str, object]) -> Order:
    sweep = read_sweep(given, settings.MAX_SWEEP_SETS)
    for each in sweep.combinations:
        generation.check_limits(each, sweep.output)
        if sweep.plan:
            evaluation.check_fits(Size.planned(each, sweep.output))
    values = sum(costs.values_written(each, sweep.output) for each in sweep.combinations)
    generation.check_values(values * sweep.repetitions)
    if sweep.plan:
        rows = len(sweep) * len(sweep.plan.learners) * len(sweep.combinations[0].levels)
        if rows > MAX_RESULT_ROWS:
            raise refusal("too_many_results", value=rows, limit=MAX_RESULT_ROWS)
    seconds = estimated_seconds(sweep, settings.MEMORY_MB * 10**6)
    sizes = (
        costs.bytes_to_write(each, sweep.output) + _BYTES_BESIDE_DATA for each in sweep.combinations
    )
    return Order(
        "sweep",
        sweep.combinations[0].name,
        {"sweep": sweep.as_json(), "n_sets": len(sweep), "swept": sweep.swept},
        cost=seconds,
        disk_needed=2 * sum(sizes) * sweep.repetitions,  # The parts, and their join.
        n_parts=count_parts(sweep, seconds),
    )


def run(job: Job, bench: Workbench) -> Json:
    language = current_language()
    if whole := job.whole:
        sweep, part = read_sweep(whole.parameters["sweep"]), job.parameters["part"]
        write_part(sweep, part, whole.n_parts, bench.file, bench.threads, bench.progress, language)
        return {}

    sweep = read_sweep(job.parameters["sweep"])
    parts = sorted(Job.objects.filter(whole=job), key=lambda part: part.parameters["part"])
    with bench.file.open("wb") as file:
        # The parts have reported the progress; this only lets a cancelled join stop.
        summary = join_parts(
            sweep, [part.file for part in parts], file, lambda *_: bench.progress(1, 1), language
        )
    return {
        "index": summary.index[:SETS_ON_PAGE],
        "curves": summary.curves() if sweep.plan else None,
    }
