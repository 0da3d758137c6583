"""Fitting the model of a look-alike to a real data set."""
