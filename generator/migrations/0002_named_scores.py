"""Give some columns plainer names, and store scores by name instead of by position."""

from pathlib import Path
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def name_scores(apps: Any, _: object) -> None:
    evaluations = apps.get_model("generator", "Job").objects.filter(kind="evaluation", state="done")
    for job in evaluations.iterator(chunk_size=20):
        records: dict[tuple[Any, ...], dict[str, Any]] = {}
        for dataset, learner, measure, mean, std, train_noise, test_noise in job.result["scores"]:
            trial = {"dataset": dataset, "learner": learner}
            trial |= {"train_noise": train_noise, "test_noise": test_noise}
            record = records.setdefault(tuple(trial.values()), {**trial, "measures": {}})
            record["measures"][measure] = {"mean": mean, "std": std}
        job.result["scores"] = list(records.values())
        job.save(update_fields=["result"])


def restart_children(apps: Any, _: object) -> None:
    """The files of an unfinished sweep hold positional scores too, so they are made again."""
    for job in apps.get_model("generator", "Job").objects.filter(parent__isnull=False):
        if job.file_name:
            Path(settings.JOB_FILES_DIR, job.file_name).unlink(missing_ok=True)
        if job.state == "done":
            job.state, job.progress, job.seconds = "queued", 0, 0
        job.parameters, job.file_name, job.file_size = {"index": job.parameters["part"]}, "", 0
        job.save()


class Migration(migrations.Migration):
    dependencies = [("generator", "0001_initial")]

    operations = [
        migrations.RenameField("job", "cost", "estimated_seconds"),
        migrations.RenameField("job", "deaths", "crashes"),
        migrations.RenameField("job", "n_parts", "n_children"),
        migrations.RenameField("job", "whole", "parent"),
        migrations.AlterField(
            "job",
            "parent",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="children",
                to="generator.job",
            ),
        ),
        migrations.RunPython(name_scores),
        migrations.RunPython(restart_children),
    ]
