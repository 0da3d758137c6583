"""Importing this prepares a process to run jobs. Job processes are forked from one that has."""

import django

from generator.jobs.kinds import job_kinds

django.setup()
job_kinds()
