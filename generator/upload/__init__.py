"""A user's own data set."""
