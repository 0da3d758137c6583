"""Generating one data set."""
