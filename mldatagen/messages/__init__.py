"""Errors as codes with values, their English texts, and translation."""
