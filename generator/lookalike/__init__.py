"""Generating a look-alike of an upload."""
