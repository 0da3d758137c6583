"""Measures, protocols and rank tests. Only `experiment` imports the learners."""
