"""Generating many data sets in one request."""
