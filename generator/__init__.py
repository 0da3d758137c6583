"""The Django app: forms, jobs and pages."""
