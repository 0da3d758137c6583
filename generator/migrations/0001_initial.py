import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import generator.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=generator.models.new_job_id,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("title", models.TextField()),
                ("parameters", models.JSONField()),
                ("language", models.CharField(max_length=10)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("owner", models.CharField(db_index=True, max_length=64)),
                ("client", models.CharField(max_length=64)),
                ("click", models.CharField(blank=True, max_length=64, null=True, unique=True)),
                ("private", models.BooleanField(default=False)),
                ("cost", models.FloatField()),
                ("disk_needed", models.BigIntegerField(default=0)),
                ("n_parts", models.PositiveIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Ready"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("deaths", models.PositiveIntegerField(default=0)),
                ("worker", models.CharField(default="", max_length=300)),
                ("lane", models.CharField(blank=True, max_length=300, null=True, unique=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("progress", models.FloatField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("finished_at", models.DateTimeField(null=True)),
                ("problems", models.JSONField(default=list)),
                ("file_name", models.CharField(default="", max_length=60)),
                ("file_size", models.BigIntegerField(db_index=True, default=0)),
                ("result", models.JSONField(default=dict)),
                (
                    "whole",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="generator.job",
                    ),
                ),
            ],
        ),
    ]
