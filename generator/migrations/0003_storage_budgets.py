"""Record what each job stores, and who asked for it."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import migrations, models


def measure_jobs(apps: Any, _: object) -> None:
    for job in apps.get_model("generator", "Job").objects.iterator(chunk_size=20):
        job.requester, job.permanent = job.owner, job.private
        job.row_size = len(json.dumps(job.parameters)) + 1000
        job.result_size = len(json.dumps(job.result)) if job.state == "done" else 0
        job.save(update_fields=["requester", "permanent", "row_size", "result_size"])
    # Release 1.0.0 left one of these whenever a web process was killed during an upload.
    for leftover in Path(settings.JOB_FILES_DIR).glob(".*.part"):
        leftover.unlink()


class Migration(migrations.Migration):
    dependencies = [("generator", "0002_named_scores")]

    operations = [
        migrations.AddField("job", "requester", models.CharField(default="", max_length=64)),
        migrations.AddField("job", "permanent", models.BooleanField(default=False)),
        *(
            migrations.AddField("job", name, models.BigIntegerField(default=0))
            for name in ("input_size", "row_size", "result_size", "disk_used")
        ),
        migrations.AddIndex(
            "job", models.Index(fields=["client", "heartbeat_at"], name="served_client")
        ),
        migrations.AddIndex(
            "job", models.Index(fields=["requester", "heartbeat_at"], name="served_requester")
        ),
        migrations.AddIndex(
            "job",
            models.Index(
                fields=[
                    *("permanent", "finished_at", "client"),
                    *("file_size", "input_size", "row_size", "result_size"),
                ],
                name="stored_bytes",
            ),
        ),
        migrations.RunPython(measure_jobs),
    ]
