"""Evaluating learners on generated or uploaded data sets."""
