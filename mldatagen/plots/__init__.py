"""Figures as SVG text, for the pages and the command line alike."""
