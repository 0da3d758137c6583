"""Protocols, measures, results and rank tests."""
